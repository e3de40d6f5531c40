# What PyInstaller makes of MvLR. build.py runs this, and then checks the result.
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.insert(0, str(HERE))

import branding
import licences
import trimming
from product import ROOT, copy_data_packages, modules

WORK.mkdir(parents=True, exist_ok=True)
data_packages = copy_data_packages(WORK / "packages")
icon = branding.icon(WORK)

analysis = Analysis(
    [ROOT / "main.py", HERE / "start_batch.py"],
    pathex=[str(ROOT), str(WORK / "packages")],
    datas=[
        (WORK / "packages", "."),
        *collect_data_files("chardet"),
        # It finds its templates by way of this folder, which must therefore exist.
        *collect_data_files("docx", include_py_files=True, includes=["parts/__init__.py"]),
    ],
    # Ours and these two load parts of themselves by name.
    hiddenimports=[*modules(), *data_packages, *collect_submodules("chardet"), *collect_submodules("pyreadstat")],
    excludes=list(trimming.MODULES),
)
python = PYZ(analysis.pure)
binaries, datas = trimming.trimmed(analysis.binaries, analysis.datas)
start_up = [script for script in analysis.scripts if script[0] not in ("main", "start_batch")]


def program(name, script, console):
    scripts = [*start_up, (script.stem, str(script), "PYSOURCE")]
    version = branding.windows_version(name) if sys.platform == "win32" else None
    return EXE(python, scripts, exclude_binaries=True, name=name, console=console, icon=icon, version=version, upx=False)


programs = [program("MvLR", ROOT / "main.py", False), program("mvlr-batch", HERE / "start_batch.py", True)]
# Its script is not analysed, so it has exactly the modules of the other two. build.py deletes it after use.
checker = program("mvlr-check", HERE / "start_check.py", True)
folder = Path(COLLECT(*programs, checker, binaries, datas, name="MvLR", upx=False).name)
notices = folder / "LICENCES.txt"
notices.write_text(licences.text(source for _, source, _ in binaries), encoding="utf-8")

if sys.platform == "linux":
    shutil.copy(HERE / "add-to-menu", folder)
if sys.platform == "darwin":
    datas.append((notices.name, str(notices), "DATA"))
    BUNDLE(*programs, binaries, datas, name="MvLR.app", icon=icon, **branding.mac_bundle())
