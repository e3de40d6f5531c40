"""Data flows one way, and imports point the other."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("mvlr_engine", "mvlr_gui")
    for path in (ROOT / package).rglob("*.py")
}
ENGINE_LAYERS = [
    "reading",
    "preparation",
    "fitting",
    "inference",
    "diagnostics",
    "results",
    "analysis",
    "export",
    "batch",
]


def imports_of(module):
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parts = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {part if part in MODULES else node.module for part in parts}
    return names


def importers_of(packages, among=""):
    return [m for m in MODULES if m.startswith(among) and any(name.split(".")[0] in packages for name in imports_of(m))]


def test_the_engine_never_imports_qt():
    assert importers_of({"PySide6", "pyqtgraph", "mvlr_gui"}, among="mvlr_engine") == []


def test_nothing_imports_the_network():
    assert importers_of({"socket", "http", "urllib", "requests", "ssl", "webbrowser"}) == []
    assert [module for module in MODULES if "PySide6.QtNetwork" in imports_of(module)] == []


def test_there_are_no_import_cycles():
    order = graphlib.TopologicalSorter({module: imports_of(module) & MODULES.keys() for module in MODULES})
    assert len(list(order.static_order())) == len(MODULES)


def test_no_layer_imports_a_later_one():
    def layer(module):
        part = f"{module}.".split(".")[1]
        return ENGINE_LAYERS.index(part) if module.startswith("mvlr_engine") and part in ENGINE_LAYERS else None

    upward = [
        (module, name)
        for module in MODULES
        for name in imports_of(module) - {"mvlr_engine.results.formatting"}
        if None not in (layer(module), layer(name)) and layer(name) > layer(module)
    ]
    assert upward == []


def test_the_first_window_waits_for_no_heavy_library():
    code = "import sys, mvlr_gui.app; print(*{'pandas', 'pyarrow', 'scipy', 'pyqtgraph', 'docx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split() == []
