"""Runs the check in the folder that is named first, on the standalone app's own modules and libraries."""

import sys
from importlib import import_module

sys.path.append(sys.argv.pop(1))
import_module("check").main()
