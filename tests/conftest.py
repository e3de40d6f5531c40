import os
import sys

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where offscreen Qt finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With MVLR_NO_SKIPS set, as in CI, a test that would skip for want of a program fails."""
    report = yield
    if report.skipped and os.environ.get("MVLR_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"No test may skip here. {report.longrepr[2]}"
    return report
