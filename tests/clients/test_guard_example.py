"""The guard in docs/paths.md runs, and prints what the page shows."""

import re
import subprocess
import sys

from harness import ROOT, TIMEOUT


def test_the_guard_patrols_hears_and_chases(daemon):
    page = (ROOT / "docs" / "paths.md").read_text()
    program, printed = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", page, re.S).groups()
    program = program.replace("localhost:7340", f"{daemon.host}:{daemon.port}")
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT / "clients" / "python",
                         capture_output=True, text=True, timeout=TIMEOUT)
    assert run.stdout == printed, run.stderr
