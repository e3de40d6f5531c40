"""Where the icons, the style sheet and the examples are, whether installed or frozen."""

from importlib.resources import files
from pathlib import Path

RESOURCES = Path(str(files("mvlr_resources")))
