"""What the libraries offer and MvLR never uses. The build's check fails if any of it is asked for."""

import re
import sys
from pathlib import Path, PurePath

Item = tuple[str, str, str]
"""PyInstaller's record of a file: its place in the app, its source and its kind."""


def _within(package: str, parts: str) -> list[str]:
    return [f"{package}.{part}" for part in parts.split()]


PROBED = (
    *_within("pyarrow", "_azurefs _gcsfs _hdfs _s3fs"),
    *_within("PySide6", "QtTest"),
    "psutil",
    # OpenSSL. Elsewhere Arrow will not load without it.
    *(("ssl", "_ssl", "_hashlib") if sys.platform == "win32" else ()),
)
"""Modules that a library tries to import, and does without."""

MODULES = (
    *PROBED,
    *_within("scipy", "cluster datasets differentiate fftpack integrate interpolate io ndimage odr signal stats"),
    "scipy.special.cython_special",
    *_within("pyarrow", "acero _acero cuda dataset _dataset _dataset_orc _dataset_parquet _dataset_parquet_encryption"),
    *_within("pyarrow", "flight _flight orc _orc substrait _substrait tests _pyarrow_cpp_tests"),
    *_within("PySide6", "QtDBus QtNetwork QtUiTools"),
    *_within("pyqtgraph", "examples flowchart opengl"),
    *_within("lxml", "html isoschematron objectify"),
    *("readline", "sqlite3", "tkinter"),
    # These are only in the environment for the tests or the build.
    *("mpmath", "mypy", "openpyxl", "pygments", "pytest", "_pytest", "setuptools", "statsmodels", "yaml"),
)

UNUSED_FILES = re.compile(
    r"""
    \.(c|cc|cpp|h|lib|pxd|pxi|pyi|pyx)$
    | ^pyarrow/(include|includes|src|tests)/
    | ^PySide6/(Qt/)?translations/
    | ^(api-ms-win-[^/]*|ucrtbase)\.dll$  # parts of Windows since version 10
    """,
    re.VERBOSE,
)
USED_PLUGINS = re.compile(
    r"""
    /platforms/(lib)?q(cocoa|offscreen|wayland.*|windows|xcb)\.
    | /imageformats/(lib)?q(jpeg|svg)\.
    | /iconengines/
    | /platforminputcontexts/lib(compose|ibus)
    | /platformthemes/libqxdgdesktopportal
    | /wayland-(decoration-client|shell-integration)/
    """,
    re.VERBOSE,
)


def trimmed(binaries: list[Item], datas: list[Item]) -> tuple[list[Item], list[Item]]:
    binaries = _linked([item for item in binaries if _is_used(item)])
    datas = [item for item in datas if _is_used(item)]
    present = {PurePath(place).name for place, _, kind in binaries + datas if kind != "SYMLINK"}

    def without_dead_links(items: list[Item]) -> list[Item]:
        return [item for item in items if item[2] != "SYMLINK" or _may_lead_somewhere(item[1], present)]

    return without_dead_links(binaries), without_dead_links(datas)


def _may_lead_somewhere(target: str, present: set[str]) -> bool:
    """The links within a macOS framework lead to folders."""
    return PurePath(target).name in present or not re.search(r"\.(so|dylib)\b", target)


def _is_used(item: Item) -> bool:
    place = PurePath(item[0]).as_posix()
    return bool(USED_PLUGINS.search(place)) if _is_plugin(item) else not UNUSED_FILES.search(place)


def _is_plugin(item: Item) -> bool:
    return bool(re.match(r"PySide6/(Qt/)?plugins/", PurePath(item[0]).as_posix()))


def _linked(binaries: list[Item]) -> list[Item]:
    """Python, its extensions, Qt's plug-ins, and each library that is named within something that is kept."""

    def name(item: Item) -> bytes:
        return PurePath(item[0]).name.lower().encode()

    def is_library(item: Item) -> bool:
        is_pythons = re.search(rb"^(lib)?python3|\.cpython-", name(item))  # Arrow's hook calls one extension a library
        return item[2] == "BINARY" and not (_is_plugin(item) or is_pythons)

    unwanted = list(filter(is_library, binaries))
    unread = [item for item in binaries if item[2] != "SYMLINK" and item not in unwanted]
    while unread:
        content = Path(unread.pop()[1]).read_bytes().lower()
        named = [item for item in unwanted if name(item) in content]
        unread += named
        unwanted = [item for item in unwanted if item not in named]
    return [item for item in binaries if item not in unwanted]
