"""Makes deliberate errors in the statistics, one at a time, and reports those that the quick tests miss.

    python -m tests.mutations --count 50 --seed 1
    python -m tests.mutations --only mvlr_engine/inference/canonical.py

The errors are a seeded sample of small changes to the syntax tree. Each is made in a scratch copy of the project, and
its run stops at the first failure. A survivor is a gap in the tests, or else a change that alters no result.
It uses one core, and needs Linux or macOS.
"""

import argparse
import ast
import copy
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = [f"mvlr_engine/{name}" for name in ("fitting", "inference", "diagnostics/statistics", "results")]
NOT_NUMERIC = "script"  # a folder that writes R, and is tested by running it
QUICK_TESTS = [
    "tests/engine/expected",
    "tests/engine/test_fit.py",
    "tests/engine/test_inference.py",
    "tests/engine/test_prediction.py",
    "tests/engine/test_pitfalls.py",
    "tests/engine/test_formatting.py",
    "tests/engine/diagnostics/test_statistics.py",
    "tests/engine/diagnostics/test_figures.py",
    "tests/engine/diagnostics/test_awkward_fits.py",
    "tests/engine/diagnostics/test_card.py",
]
LIBRARIES = ["pytest", "pandas", "scipy.stats", "scipy.signal", "statsmodels.api"]
PATIENCE = 120  # seconds, after which an error is taken to have made an endless loop

OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult}
COMPARISONS = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt}
OPPOSITES = {"min": "max", "minimum": "maximum", "argmin": "argmax", "n": "df"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
FORGOTTEN = {"sqrt", "abs", "log", "exp", "square", "holm"}
SIZING = {"row_blocks", "summed", "totals", "checkpoint"}  # their arguments set only the speed and the progress shown
SMALLEST_CONSTANT = 1e-3  # those below are allowances for rounding, which a small change does not affect
NOT_NUMBERS = (ast.JoinedStr, ast.List, ast.Tuple)


@dataclass(frozen=True)
class Mutation:
    path: Path
    """From the project's root."""
    before: ast.AST
    after: ast.AST

    def __str__(self):
        return f"{self.path}:{self.before.lineno}  {ast.unparse(self.before)}  →  {ast.unparse(self.after)}"

    def applied_to(self, source):
        lines, node = source.encode().splitlines(keepends=True), self.before
        start = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        end = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
        text = ast.unparse(self.after)
        return start.decode() + (f"({text})" if isinstance(node, ast.expr) else text) + end.decode()


def changed(node, **parts):
    other = copy.copy(node)
    vars(other).update(parts)
    return other


def name_of(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def is_constant(node, *kinds):
    return isinstance(node, ast.Constant) and type(node.value) in kinds


def variants(node):
    """The wrong forms of one node."""
    if isinstance(node, ast.BinOp):
        sides = {"left": node.left, "right": node.right}
        if any(isinstance(side, NOT_NUMBERS) or is_constant(side, str) for side in sides.values()):
            return
        for key, side in sides.items():
            if is_constant(side, int):
                yield changed(node, **{key: ast.Constant(side.value + 1)})
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in OPERATORS:
        yield changed(node, op=OPERATORS[type(node.op)]())
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in COMPARISONS:
        yield changed(node, ops=[COMPARISONS[type(node.ops[0])](), *node.ops[1:]])
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and not is_constant(node.operand, int):
        yield node.operand
    elif isinstance(node, ast.Call) and name_of(node.func) in FORGOTTEN and len(node.args) == 1:
        yield node.args[0]
    elif isinstance(node, ast.Attribute | ast.Name) and name_of(node) in OPPOSITES and isinstance(node.ctx, ast.Load):
        if isinstance(node, ast.Attribute):
            yield changed(node, attr=OPPOSITES[node.attr])
        elif node.id in ("min", "max"):
            yield changed(node, id=OPPOSITES[node.id])
    elif is_constant(node, float) and node.value >= SMALLEST_CONSTANT:
        yield ast.Constant(node.value * 1.25)


def nodes_of(node):
    """Python 3.11 does not give exact places inside an f-string, so those are left whole."""
    yield node
    if not isinstance(node, ast.JoinedStr) and not (isinstance(node, ast.Call) and name_of(node.func) in SIZING):
        for child in ast.iter_child_nodes(node):
            yield from nodes_of(child)


def mutations(places):
    for place in (ROOT / each for each in places):
        if not place.exists():
            sys.exit(f"There is no {place}.")
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            if path.parent.name != NOT_NUMERIC:
                for node in nodes_of(ast.parse(path.read_bytes())):
                    yield from (Mutation(path.relative_to(ROOT), node, after) for after in variants(node))


@contextmanager
def scratch_copy():
    with tempfile.TemporaryDirectory() as folder:
        for name in ("mvlr_engine", "tests"):
            shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", folder)
        yield Path(folder)


@contextmanager
def rewritten(path, source):
    """Python would take a file of the same size, written in the same second, for the one that it has compiled."""

    def write(text):
        path.write_text(text, "utf-8")
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)

    original = path.read_text("utf-8")
    write(source)
    yield
    write(original)


def run_tests(tree, tests):
    """In a process of its own. With no PATH, the tests that need another program are skipped."""
    import pytest

    os.chdir(tree)
    os.environ["PATH"] = ""
    sys.path.insert(0, str(tree))
    for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
        del sys.modules[name]
    with Path("log").open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        sys.exit(pytest.main(["-xq", "--tb=no", "-p", "no:cacheprovider", *tests]))


def first_failure(tree, tests=QUICK_TESTS):
    """The test that fails, or None. Each run is forked from a process that has loaded the libraries already."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(LIBRARIES)
    process = context.Process(target=run_tests, args=(tree, tests))
    process.start()
    process.join(PATIENCE)
    if process.is_alive():
        process.kill()
        return "a run that did not end"
    if process.exitcode == 0:
        return None
    lines = (tree / "log").read_text("utf-8").splitlines() or ["a crash"]
    return next((line for line in lines if line.startswith(("FAILED", "ERROR"))), lines[-1]).removeprefix("FAILED ")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=50, help="how many errors to make")
    parser.add_argument("--seed", type=int, default=0, help="which sample to draw")
    parser.add_argument("--only", nargs="+", default=FOLDERS, metavar="PATH", help="files or folders to change")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", COLUMNS="200")

    every, survivors = list(mutations(arguments.only)), []
    sample = random.Random(arguments.seed).sample(every, min(arguments.count, len(every)))
    with scratch_copy() as tree:
        if failure := first_failure(tree):
            sys.exit(f"The tests fail before any error is made: {failure}")
        for mutation in sample:
            path = tree / mutation.path
            with rewritten(path, mutation.applied_to(path.read_text("utf-8"))):
                failure = first_failure(tree)
            print(f"caught  {mutation}\n        by {failure}" if failure else f"MISSED  {mutation}", flush=True)
            survivors += [] if failure else [mutation]
    print(f"\nCaught {len(sample) - len(survivors)} of {len(sample)}, drawn from {len(every):,} possible errors.")
    for mutation in survivors:
        print(f"MISSED  {mutation}")


if __name__ == "__main__":
    main()
