"""deploy/haproxy.cfg with host names. test_isolated.py runs this file."""

import os
import re
import time

import pytest

from cluster import BEHIND_THE_WALL, PROXY_CONFIG, Cluster, wait_until
from name_server import SEARCH_DOMAIN, serve_names
from harness import TIMEOUT, Daemon

# How long HAProxy keeps an address that its resolver fails to confirm. Its default is 30 s.
HOLD_SECONDS = 30 if os.environ.get("SIGHTLINE_SLOW") else 0.2
# It looks a name up every second, and consults the hold once all its tries have failed.
WATCH_SECONDS = HOLD_SECONDS + 3


@pytest.fixture
def names(tmp_path):
    with serve_names(tmp_path, hosts="127.0.0.1 first\n") as server:
        yield server


@pytest.fixture
def cluster(names, tmp_path):
    started = Cluster(tmp_path)
    try:
        for number in (1, 2, 3):
            started.start_daemon(number)
        yield started
    finally:
        started.stop()


def start_proxy(cluster, hosts, **variables):
    """The added lines shorten HAProxy's defaults. The file's own come later, and so prevail."""
    shorter = "    timeout retry 100ms\n" + "".join(
        f"    hold {status} {HOLD_SECONDS * 1000:.0f}ms\n"
        for status in ("nx", "refused", "timeout", "other"))
    config = cluster.folder / "haproxy.cfg"
    config.write_text(re.sub(r"(?m)^resolvers .*\n", r"\g<0>" + shorter, PROXY_CONFIG.read_text()))
    addresses = {f"DAEMON_{number}": f"{host}:{cluster.daemons[number].port}"
                 for number, host in enumerate(hosts, 1)}
    cluster.start_proxy(config, **addresses, **variables)


def daemons_in_use(cluster):
    """Tells the daemons apart by a map that each has been given."""
    replies = [cluster.client().get("/maps").json for _ in range(12)]
    return {entry["name"] for reply in replies for entry in reply.get("maps", [])} - {"arena"}


def label(daemon, name):
    assert daemon.client().put(f"/maps/{name}", {"walls": []}).status == 201


def assert_all_stay_in_use(cluster, meanwhile=lambda: None):
    for number, daemon in cluster.daemons.items():
        label(daemon, f"d{number}")
    wait_until(lambda: daemons_in_use(cluster) == {"d1", "d2", "d3"})
    meanwhile()
    time.sleep(WATCH_SECONDS)
    assert daemons_in_use(cluster) == {"d1", "d2", "d3"}
    assert cluster.client().ask("/maps/arena/visible", BEHIND_THE_WALL)["reason"] == "wall"


def test_names_from_the_hosts_file_a_search_domain_and_dns_keep_working(cluster, names):
    names.publish(f"second.{SEARCH_DOMAIN}. A 127.0.0.1", "third.other.test. A 127.0.0.1")
    start_proxy(cluster, ["first", "second", "third.other.test"])
    assert_all_stay_in_use(cluster)


def test_a_name_that_nothing_knows_stops_the_proxy_from_starting(cluster, capfd):
    start_proxy(cluster, ["first", "first", "misspelt"])
    assert cluster.proxy.wait(TIMEOUT) != 0
    assert "misspelt" in capfd.readouterr().err


@pytest.mark.parametrize("failure", [
    "silence",
    pytest.param("SERVFAIL", marks=pytest.mark.slow),
    pytest.param("REFUSED", marks=pytest.mark.slow)])
def test_followed_names_prefer_ipv4_and_outlast_a_failing_name_server(cluster, names, failure):
    hosts = ["daemon-1", "daemon-2", "daemon-3"]
    names.publish(*(f"{host}. {address}" for host in hosts
                    for address in ("A 127.0.0.1", "AAAA ::1")))
    start_proxy(cluster, hosts, FOLLOW_DNS="1")
    assert_all_stay_in_use(cluster, meanwhile=lambda: setattr(names, "failure", failure))


def test_a_followed_name_may_appear_late_and_change_its_address(cluster, names):
    start_proxy(cluster, ["daemon-1", "daemon-2", "daemon-3"], FOLLOW_DNS="1")
    assert cluster.client().get("/maps").status == 503

    label(cluster.daemons[1], "before")
    names.publish("daemon-1. A 127.0.0.1")
    wait_until(lambda: daemons_in_use(cluster) == {"before"})

    moved = Daemon("--host", "127.0.0.2", "--port", cluster.daemons[1].port)
    try:
        label(moved, "after")
        names.publish("daemon-1. A 127.0.0.2")
        wait_until(lambda: daemons_in_use(cluster) == {"after"})
    finally:
        moved.stop()
