import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "crash_test.py"


def test_a_few_kills_lose_nothing_and_double_nothing():
    done = subprocess.run([sys.executable, SCRIPT, "--rounds", "3"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
