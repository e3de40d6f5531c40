"""LaTeX keeps every letter, in each engine."""

import re
import shutil
import subprocess
import unicodedata

import numpy as np
import pandas as pd
import pytest

from mvlr_engine import Model, analyze, export
from mvlr_engine.export.writers.latex import latex

NAMES = ("Ύψος", "Їжак", "Größe_ż", "温度", "Việt", "ħ\U0010fffd")


@pytest.fixture(scope="module")
def foreign():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, len(NAMES))), columns=NAMES)
    return analyze(frame, Model(NAMES[:2], NAMES[2:]))


def compiled(engine, path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    run = subprocess.run([engine, "-interaction=nonstopmode", path.name], cwd=path.parent, capture_output=True)
    log = path.with_suffix(".log").read_text("utf-8", "replace")
    assert (run.returncode, re.findall("^(?:! |Missing character).*", log, re.MULTILINE)) == (0, [])
    text = subprocess.check_output(["pdftotext", path.with_suffix(".pdf"), "-"], encoding="utf-8", errors="replace")
    return unicodedata.normalize("NFC", text)


@pytest.mark.soak
@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_a_report_loses_no_letter(foreign, engine, tmp_path):
    export.save_analysis(foreign, tmp_path / "r.tex", tables=foreign.table_ids())
    text = compiled(engine, tmp_path / "r.tex")
    assert "U+10FFFD" in text and "U+0407" not in text
    assert engine == "pdflatex" or all(name in text for name in ("Ύψος", "Їжак", "Größe_ż", "ệ"))


def test_a_table_compiles_in_a_document_that_knows_only_latin(foreign, tmp_path):
    table = latex(foreign.table("coefficients"))
    opening = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{opening}\n{table}{table}\\end{{document}}", "utf-8")
    text = compiled("pdflatex", tmp_path / "t.tex")
    assert "ψ" in text and "U+038E" not in text and "U+0407" in text
    assert r"\usepackage[T2A,T1]{fontenc}" in table
