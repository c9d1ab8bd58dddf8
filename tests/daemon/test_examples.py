"""Every curl example in the manual runs, in order, and gets the reply printed after it."""

import json
import re
import subprocess

import pytest
from harness import ROOT, TIMEOUT, assert_contains

ADDRESS = re.compile(r"(localhost|127\.0\.0\.1):7340")
EXAMPLE = re.compile(r"```sh\n((?:(?!```).)*)```\s*```json\n(.*?)```", re.S)


def examples(page):
    found = EXAMPLE.findall(page.read_text())
    return [(script, reply) for script, reply in found if ADDRESS.search(script)]


PAGES = [page for page in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))] if examples(page)]


def test_the_reference_has_an_example_of_each_query():
    scripts = "".join(script for script, _ in examples(ROOT / "docs" / "api.md"))
    for query in "visible reflect nearest overlap home cast move view fog path".split():
        assert f"/{query}" in scripts


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_examples(start_daemon, page):
    daemon = start_daemon()
    for script, reply in examples(page):
        command = ADDRESS.sub(f"{daemon.host}:{daemon.port}", script)
        run = subprocess.run(
            ["bash", "-ec", command], cwd=ROOT, capture_output=True, text=True, timeout=TIMEOUT
        )
        assert run.returncode == 0, script + run.stderr
        assert_contains(last_reply(run.stdout), json.loads(reply), script)


def last_reply(output):
    """A block may run several commands; the reply shown is the last one's."""
    reply = None
    while output := output.lstrip():
        reply, end = json.JSONDecoder().raw_decode(output)
        output = output[end:]
    return reply
