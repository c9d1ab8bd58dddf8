"""Fixtures for the tests that talk to the real daemon."""

import contextlib
import os
import resource

import pytest

pytest.register_assert_rewrite("browser", "harness")

from browser import Browser  # noqa: E402
from openapi import Specification  # noqa: E402
from harness import OBSERVERS, SHARED, Daemon  # noqa: E402
from installed import install_node_package, install_python_package  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with SIGHTLINE_SLOW=1 (tests/run --slow)")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and os.environ.get("SIGHTLINE_SLOW") != "1":
        pytest.skip("slow; run tests/run --slow")


@pytest.fixture(scope="session", autouse=True)
def specification():
    """The daemon's OpenAPI document, to which every exchange of a Client is then held."""
    source = Daemon()
    try:
        published = Specification(source.client().get("/openapi.json").json)
    finally:
        source.stop()
    OBSERVERS.append(published.check)
    yield published
    OBSERVERS.remove(published.check)


@pytest.fixture(scope="session")
def daemon():
    """One daemon with default settings for all tests, so give maps and worlds their own names."""
    running = Daemon()
    yield running
    running.stop()


@pytest.fixture
def client(daemon):
    connection = daemon.client()
    yield connection
    connection.close()
    daemon.check()


@pytest.fixture
def start_daemon():
    """start_daemon(*flags, env=None, prefix=()) starts a daemon that ends with the test."""
    started = []

    def start(*flags, **options):
        started.append(Daemon(*flags, **options))
        return started[-1]

    yield start
    try:
        for running in started:
            running.stop()
    finally:
        for running in started:
            running.kill()


@pytest.fixture
def connect():
    """connect(daemon, count) gives sockets that close with the test."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with contextlib.ExitStack() as stack:
        yield lambda daemon, count: [stack.enter_context(daemon.connect()) for _ in range(count)]


@pytest.fixture(scope="session",
                params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def running_browser(request):
    running = Browser(request.param)
    yield running
    running.quit()


@pytest.fixture
def browser(running_browser):
    """A test that asks for this runs in Chromium, and in the slow tier in Firefox too."""
    yield running_browser
    # A button that stayed down would swallow the next test's first click.
    running_browser.release()


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data that may lie beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public test data in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    """A folder outside the checkout, with the Node package installed."""
    return install_node_package(tmp_path_factory.mktemp("node"))


@pytest.fixture(scope="session")
def python_project(tmp_path_factory):
    """A folder outside the checkout, whose env/bin/python has the Python package."""
    return install_python_package(tmp_path_factory.mktemp("python"))
