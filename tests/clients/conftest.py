"""Fixtures for the Python client's tests. Every daemon and relay ends with its test."""

import tempfile
from contextlib import ExitStack, closing

import pytest
from sightline import Client

from relay import Relay, Service


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_service(cleanup):
    def start(*flags):
        # The path of a socket must be short, and pytest's own are not.
        folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        service = Service(f"{folder}/socket", *flags)
        cleanup.callback(lambda: service.daemon.stop())
        return service

    return start


@pytest.fixture
def service(start_service):
    return start_service()


@pytest.fixture
def start_relay(cleanup):
    return lambda service: cleanup.enter_context(closing(Relay(service)))


@pytest.fixture
def relay(start_relay, service):
    return start_relay(service)


@pytest.fixture
def connect(cleanup):
    return lambda *url, **options: cleanup.enter_context(Client(*url, **options))
