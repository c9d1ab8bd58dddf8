"""The command line, the environment, and the addresses that the daemon listens on."""

import contextlib
import re
import signal
import socket
import subprocess

import pytest

from harness import BINARY, ROOT, TIMEOUT
from wire import batch, connect_unix, events, metrics, read_reply, request, run


def flags_in_help():
    """Each flag, with its default where that is a plain value."""
    rows = re.findall(r"^  (--[a-z-]+) .*?(?:\((\S+)\))?$", run("--help").stdout, re.MULTILINE)
    assert len(rows) > 30
    return dict(rows)


def test_version_is_in_the_start_up_line(daemon):
    version = run("--version")
    assert version.returncode == 0
    assert re.fullmatch(r"sightline \d+\.\d+\.\d+\n", version.stdout)
    assert daemon.banner == f"{version.stdout.strip()} listening on {daemon.url}\n"
    assert daemon.host == "127.0.0.1"


def test_the_manual_gives_every_flag_with_its_default():
    rows = (ROOT / "docs/operations.md").read_text().splitlines()
    for flag, default in flags_in_help().items():
        cells = [row.split("|") for row in rows if re.match(rf"\| `{flag}[ `]", row)]
        assert len(cells) == 1, flag
        assert not default or cells[0][2].strip().replace(",", "") == default, flag


def test_the_man_page_has_every_flag():
    page = (ROOT / "docs/sightline.1").read_text().replace("\\-", "-")
    listed = set(re.findall(r"^\.TP\n\.BI? (--[a-z-]+)", page, re.MULTILINE))
    assert listed == {*flags_in_help(), "--help", "--version"}


@pytest.mark.parametrize("arguments, message", [
    (["--prot", "1"], 'unknown argument "--prot"'),
    (["serve"], 'unknown argument "serve"'),
    (["--port"], "--port needs a value"),
    (["--data", "--no-auth"], "--data needs a value"),
    (["--port="], "--port needs a value"),
    (["--port", "65536"], "--port must be a whole number from 0 to 65535"),
    (["--port", "80x"], 'got "80x"'),
    (["--threads", "0"], "--threads must be a whole number from 1"),
    (["--threads", "1.5"], "whole number"),
    (["--threads", "-1"], "whole number"),
    (["--max-body", "64X"], "with K, M or G"),
    (["--max-body", "nan"], "--max-body must be"),
    (["--idle-timeout", "5m"], "number of seconds"),
    (["--no-auth=maybe"], "true or false"),
    (["--log-level", "loud"], "error, warning, info or debug"),
    (["--no-auth", "--token-file", "token"], "not both"),
    (["--tls-cert", "chain.pem"], "both --tls-cert and --tls-key"),
])
def test_bad_flags_are_explained(arguments, message):
    result = run("--port=0", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_bad_variable_is_named():
    assert "SIGHTLINE_MAX_BODY must be" in run("--port=0", env={"SIGHTLINE_MAX_BODY": "a"}).stderr


@pytest.mark.parametrize("flags, env", [
    (["--max-memory", "96M"], {}),
    (["--max-memory=96MiB"], {}),
    (["--max-memory", "100663296"], {}),
    (["--max-memory", "98304k"], {}),
    ([], {"SIGHTLINE_MAX_MEMORY": "96Mi", "SIGHTLINE_THREADS": ""}),
    (["--max-memory", "96M"], {"SIGHTLINE_MAX_MEMORY": "overridden, so never read"}),
])
def test_ways_to_give_a_setting(start_daemon, flags, env):
    assert metrics(start_daemon(*flags, env=env).client())["memory_limit_bytes"] == 96 << 20


def test_the_port_variable_that_kubernetes_injects_is_ignored(start_daemon, tmp_path):
    start_daemon("--unix", tmp_path / "s")
    env = {"SIGHTLINE_PORT": "tcp://127.0.0.1:80"}
    assert run("health", "--unix", tmp_path / "s", env=env).returncode == 0


def test_threads_follow_the_cores_allowed(start_daemon):
    cores = open("/proc/self/status").read()
    first_core = re.search(r"Cpus_allowed_list:\s*(\d+)", cores)[1]
    daemon = start_daemon(prefix=["taskset", "-c", first_core])
    daemon.stop()
    assert events(daemon, "started")[0]["threads"] == 1


def test_replies_are_the_same_without_simd_and_on_one_thread(start_daemon, client):
    walls = [[[x, -x % 7], [x + 3, 9 - x % 5]] for x in range(1, 60)]
    body = [{"from": [0, y / 3], "to": [70, 4], "walls": walls} for y in range(40)]
    plain = start_daemon("--no-simd", "--threads", 1).client()
    assert plain.post("/cast", body).body == client.post("/cast", body).body
    assert plain.ask("/cast", body)[0]["hit"]


def test_ipv6(start_daemon):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    daemon = start_daemon("--host", "[::1]")
    assert daemon.url == f"http://[::1]:{daemon.port}"
    assert len(daemon.client().ask("/visible", batch(2))) == 2


def test_a_port_in_use_is_reported(daemon):
    result = run("--port", daemon.port)
    assert result.returncode == 1
    assert f"cannot listen on 127.0.0.1:{daemon.port}" in result.stderr


@contextlib.contextmanager
def only_on(path):
    with subprocess.Popen([BINARY, "--unix", path], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_unix_socket_alone_opens_no_port(tmp_path):
    path = tmp_path / "s"
    with only_on(path) as process:
        assert process.stdout.readline().endswith(f" listening on unix:{path}\n")
        with connect_unix(path) as sock:
            sock.sendall(request(host="anything"))
            assert read_reply(sock).json["distance"] == 5
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT) == 0
    assert not path.exists()


def test_a_stale_socket_file_is_replaced_and_a_live_one_is_not(start_daemon, tmp_path):
    path = tmp_path / "s"
    start_daemon("--unix", path).kill()
    assert path.is_socket()
    assert start_daemon("--unix", path).banner.endswith(f" and unix:{path}\n")

    assert "stop what listens there" in run("--unix", path).stderr
    assert run("health", "--unix", path).returncode == 0


def test_another_file_is_never_taken_for_a_stale_socket(tmp_path):
    path = tmp_path / "notes"
    path.write_text("precious")
    assert "not a socket" in run("--unix", path).stderr
    assert path.read_text() == "precious"


def test_health_tells_a_live_daemon_from_a_gone_one(start_daemon, tmp_path):
    daemon = start_daemon("--unix", tmp_path / "s")
    assert run("health", env={"SIGHTLINE_PORT": str(daemon.port)}).returncode == 0
    daemon.kill()
    result = run("health", "--unix", tmp_path / "s")
    assert result.returncode == 1
    assert "cannot connect" in result.stderr
