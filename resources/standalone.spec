# The standalone app, for users who have no Python: pyinstaller resources/standalone.spec
import re
import shutil
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import collect_all
from PySide6.QtGui import QImageReader

ROOT, WORK = Path(SPECPATH).parent, Path(workpath)


def icon():
    reader = QImageReader(str(ROOT / "resources/icons/mvlr.svg"))
    reader.setScaledSize(reader.size() * 4)
    path = WORK / ("mvlr.icns" if sys.platform == "darwin" else "mvlr.ico")
    assert reader.read().save(str(path))
    return str(path)


def licences(name, found):
    """The licence texts of a package and of all that it needs, by package."""
    package = distribution(name)
    if package.name not in found:
        files = (file for file in package.files or () if re.search(r"licen[cs]e|copying|notice", str(file), re.I))
        texts = [file.read_text(encoding="utf-8") for file in files if file.suffix not in (".py", ".pyc", ".pyi")]
        terms = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        found[package.name] = "\n\n".join([f"{package.name} {package.version}: {terms}", *texts])
        for needed in map(Requirement, package.requires or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                licences(needed.name, found)
    return found


WORK.mkdir(parents=True, exist_ok=True)
python_licence = next(p for p in (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)) if (p / "LICENSE.txt").exists())
notices = [*licences("mvlr", {}).values(), "Python\n\n" + (python_licence / "LICENSE.txt").read_text(encoding="utf-8")]
qt_terms = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]  # PySide6's wheel has neither
notices += [path.read_text(encoding="utf-8") for path in qt_terms if path.exists()]
(WORK / "LICENCES.txt").write_text(f"\n\n{'=' * 80}\n\n".join(notices), encoding="utf-8")

for folder, package in (("resources", "mvlr_resources"), ("docs", "mvlr_manual")):
    shutil.copytree(ROOT / folder, WORK / "packages" / package, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))

datas, binaries, hidden = [(str(WORK / "packages"), "."), (str(WORK / "LICENCES.txt"), ".")], [], ["mvlr_resources", "mvlr_manual"]
for package in ("chardet", "pyreadstat"):  # both load parts of themselves by name
    for ours, theirs in zip((datas, binaries, hidden), collect_all(package), strict=True):
        ours += theirs

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT), str(WORK / "packages")],
    datas=datas,
    binaries=binaries,
    hiddenimports=hidden,
    excludes=["tkinter", "pytest", "statsmodels", "mypy", "openpyxl", "readline"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="MvLR", console=False, icon=icon())
folder = COLLECT(program, analysis.binaries, analysis.datas, name="MvLR")
shutil.copy(WORK / "LICENCES.txt", Path(DISTPATH) / "MvLR")
if sys.platform == "darwin":
    BUNDLE(folder, name="MvLR.app", icon=icon())
