"""The build's check of the engine's archive refuses what the engine may not do."""
import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "server/engine/check_isolation.cmake"


def check(source, folder):
    headers = "".join(f"#include <{name}.h>\n" for name in ("pthread", "stdio", "string", "time"))
    subprocess.run(["cc", "-fPIC", "-xc", "-c", "-o", "part.o", "-"], input=headers + source,
                   text=True, cwd=folder, check=True)
    subprocess.run(["ar", "rc", "part.a", "part.o"], cwd=folder, check=True)
    return subprocess.run(["cmake", "-DNM=nm", "-DARCHIVES=part.a", "-P", CHECK], cwd=folder,
                          capture_output=True, text=True)


@pytest.mark.parametrize("source, complaint", [
    ('void *f(void) { return fopen("a", "r"); }', "uses fopen"),
    ("int f(struct timespec *t) { return clock_gettime(0, t); }", "uses clock_gettime"),
    ("void *f(void) { return pthread_create; }", "uses pthread_create"),
    ("int MHD_run(void); int f(void) { return MHD_run(); }", "uses MHD_run"),
    ("int f(void) { static int calls; return ++calls; }", "calls"),
    ("int limit = 3;", "writable global limit"),
    ('const char *names[] = {"a"};', "writable global names"),
    ("_Thread_local int depth;", "writable global depth"),
])
def test_a_breach_is_named(source, complaint, tmp_path):
    result = check(source, tmp_path)
    assert result.returncode != 0 and complaint in result.stderr


def test_constants_and_pure_calls_pass(tmp_path):
    source = 'const char *const names[] = {"a"}; int f(char *t) { return snprintf(t, 9, "%p", t); }'
    assert check(source, tmp_path).returncode == 0
