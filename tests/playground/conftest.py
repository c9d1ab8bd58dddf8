"""The page that the playground's tests use."""

import os

import pytest

from page import Page


def pytest_runtest_setup():
    if "SIGHTLINE_SANITIZER" in os.environ:
        pytest.skip("would only repeat itself under a sanitizer")


@pytest.fixture
def page(browser, daemon):
    """It is served by the shared daemon. To use another, set `url` before opening it."""
    page = Page(browser, daemon.url)
    yield page
    page.leave()
    assert browser.errors() == []
