"""pytest with the options `--quick` and `--half`, which choose among the collected tests.

Both environments run this file, so it imports nothing of the project.
"""

import sys
from pathlib import Path

import pytest


def _is_slow(item: pytest.Item) -> bool:
    """An addon's tests must load without pytest, so there Odoo's tag stands for the marker."""
    tags = getattr(getattr(item, "cls", None), "test_tags", None) or ()
    return "slow" in tags or item.get_closest_marker("slow") is not None


class SlowTests:
    """With `--quick`, slow tests run only if their file is named."""

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        parser.addoption("--quick", action="store_true", help="leave out the slow tests")

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if _is_slow(item):
            item.add_marker("slow")

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        if not config.getoption("--quick"):
            return
        named = {Path(argument.partition("::")[0]) for argument in config.args}
        left_out = [item for item in items if _is_slow(item) and item.path not in named]
        items[:] = [item for item in items if item not in left_out]
        config.hook.pytest_deselected(items=left_out)


class Halves:
    """Lets two processes share a suite. A file stays whole, so each class is set up once."""

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        parser.addoption("--half", type=int, choices=(1, 2), help="run every other test file")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        if half := config.getoption("--half"):
            files = sorted({item.path for item in items})[half - 1 :: 2]
            items[:] = [item for item in items if item.path in files]


if __name__ == "__main__":
    sys.exit(pytest.main(plugins=[SlowTests(), Halves()]))
