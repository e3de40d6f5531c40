"""The settings that best serve the goals, at a stated chance of meeting the limits."""
