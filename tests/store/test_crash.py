import subprocess
import sys

import pytest

from scripts.environment import ROOT


@pytest.mark.long
def test_a_few_kills_lose_nothing_and_double_nothing():
    command = [sys.executable, "-m", "scripts.checks.crash_test", "--rounds", "3"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
