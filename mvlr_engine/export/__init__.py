"""Writers that render any Table."""
