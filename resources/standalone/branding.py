"""The icon, the version and the kinds of document, as each system wants them."""

import struct
import sys
from pathlib import Path
from typing import Any

from product import ROOT, VERSION
from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImage, QImageReader

from mvlr_engine.project import SUFFIX
from mvlr_engine.reading import FILE_PATTERNS

ICON_SIZES = (16, 20, 24, 32, 48, 64, 256)
IDENTIFIER = "app.mvlr.MvLR"


def icon(folder: Path) -> str:
    if sys.platform == "darwin":
        path = folder / "mvlr.icns"
        assert _drawn(512).save(str(path))
    else:
        path = folder / "mvlr.ico"
        path.write_bytes(_ico())
    return str(path)


def _drawn(size: int) -> QImage:
    reader = QImageReader(str(ROOT / "resources/icons/mvlr.svg"))
    reader.setScaledSize(QSize(size, size))
    return reader.read()


def _ico() -> bytes:
    """A list of PNGs. Qt would write one size only, which Windows would blur to make the others."""
    index, pictures = struct.pack("<3H", 0, 1, len(ICON_SIZES)), b""
    for size in ICON_SIZES:
        buffer = QBuffer()
        assert _drawn(size).save(buffer, "PNG")
        png, place = bytes(buffer.data().data()), 6 + 16 * len(ICON_SIZES) + len(pictures)
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(png), place)
        pictures += png
    return index + pictures


def windows_version(program: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {"ProductName": "MvLR", "FileDescription": program, "OriginalFilename": f"{program}.exe"}
    texts |= {"ProductVersion": VERSION, "FileVersion": VERSION, "LegalCopyright": "MIT licence"}
    english, unicode = 0x409, 1200
    table = info.StringTable(f"{english:04X}{unicode:04X}", [info.StringStruct(*each) for each in texts.items()])
    languages = info.VarFileInfo([info.VarStruct("Translation", [english, unicode])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), languages])


def mac_bundle() -> dict[str, Any]:
    """Projects are ours. For data files MvLR is only offered, under Open With."""
    project = f"{IDENTIFIER}.project"
    declaration = {
        "UTTypeIdentifier": project,
        "UTTypeDescription": "MvLR project",
        "UTTypeConformsTo": ["public.data", "public.content"],
        "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.removeprefix(".")]},
    }
    projects = {"CFBundleTypeName": "MvLR project", "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"}
    data = {"CFBundleTypeName": "Data file", "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"}
    plist = {
        "UTExportedTypeDeclarations": [declaration],
        "CFBundleDocumentTypes": [
            projects | {"LSItemContentTypes": [project]},
            data | {"CFBundleTypeExtensions": [pattern.removeprefix("*.") for pattern in FILE_PATTERNS]},
        ],
        # PyInstaller would otherwise follow the last program that it was given, which is mvlr-batch.
        "CFBundleExecutable": "MvLR",
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
    }
    return {"bundle_identifier": IDENTIFIER, "version": VERSION, "info_plist": plist}
