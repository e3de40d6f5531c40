"""What is remembered from one run to the next, and where the app keeps its own files."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QSettings, QStandardPaths

MOST_RECENT = 8


def _settings() -> QSettings:
    return QSettings(str(own_folder() / "settings.ini"), QSettings.Format.IniFormat)


def own_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("MVLR_HOME") or usual)


def recall(key: str, default: Any) -> Any:
    return _settings().value(key, default, type(default))


def remember(key: str, value: object) -> None:
    _settings().setValue(key, value)


def decimal_comma() -> bool:
    """As the user's own spreadsheet expects, unless they have chosen."""
    return bool(recall("decimal_comma", QLocale.system().decimalPoint() == ","))


def recent_files() -> list[Path]:
    return [Path(name) for name in recall("recent", [])]


def note_recent(path: Path) -> None:
    path = path.absolute()
    remember("recent", [str(each) for each in dict.fromkeys([path, *recent_files()])][:MOST_RECENT])
    remember("folder", str(path.parent))
