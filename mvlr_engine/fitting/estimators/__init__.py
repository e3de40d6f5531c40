"""Each module estimates B from a Sample and a Design, and gives a Fit."""
