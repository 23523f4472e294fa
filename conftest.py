"""Settings shared by the tests and by nbval's run of the lessons."""

import os

import pytest

# Kernels inherit this, so that no test or lesson leaves saved work behind.
os.environ["DTWIDGETS_AUTOSAVE"] = "off"

# Pictures vary with the fonts installed, and a record holds the time. Their text/plain forms are compared.
NOT_COMPARED = ("image/svg+xml", "text/html", "application/vnd.dtwidgets.record+json")


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += NOT_COMPARED
