"""Starts the window."""

import sys

from mvlr_gui.app import main

if __name__ == "__main__":
    sys.exit(main())
