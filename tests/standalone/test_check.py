"""The standalone app's check, run from source, so that a result or format that it lacks is noticed without a build."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.standalone.samples import write_all


@pytest.mark.soak
def test_the_check_knows_the_whole_product(tmp_path):
    write_all(folder := tmp_path / "données")
    (folder / "plan.json").write_text(json.dumps({"imports": [], "trimmed": []}))
    subprocess.run([sys.executable, Path(__file__).with_name("check.py"), folder], check=True)
