"""Fixtures for the tests that cross processes. docs/development.md describes the harness."""

import pytest

from harness import Browser, Lab


@pytest.fixture(scope="session")
def session_lab():
    with Lab() as lab:
        yield lab


@pytest.fixture(scope="session")
def odoo(session_lab):
    """A real server on a fresh database with every addon, shared by the whole run."""
    return session_lab.serve()


@pytest.fixture
def lab(session_lab):
    """Further databases, servers and clusters, which end with the test."""
    with Lab() as lab:
        yield lab


@pytest.fixture
def browser():
    with Browser() as browser:
        yield browser
