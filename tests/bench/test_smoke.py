"""Every benchmark still runs. What it measures at its smallest means nothing."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bench.__main__ import NAMES, OPTIONAL

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", [*NAMES, *OPTIONAL])
def test_it_runs_to_its_figures(name):
    done = subprocess.run(
        [sys.executable, "-m", "tests.bench", name],
        env=os.environ | {"BENCH_SMALLEST": "1"},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"\d", done.stdout.partition(f"\n{name}: ")[2].partition("\n")[2])
