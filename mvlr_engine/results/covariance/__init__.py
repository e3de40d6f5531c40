"""The Covariance tab."""
