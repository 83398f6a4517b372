"""Counts test results, from pytest's report or from the log of Odoo's own runner."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

PYTEST_FOUND_NO_TESTS = 5


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped
        )

    @property
    def is_success(self) -> bool:
        return self.passed > 0 and not self.failed and not self.skipped

    def __str__(self) -> str:
        """A skipped test has shown nothing, so it counts as failed."""
        return f"{self.passed} passed, {self.failed + self.skipped} failed"


def from_pytest(report: Path, exit_code: int) -> Tally:
    """A run that broke without a failing test counts as one failure."""
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    outcomes = [{child.tag for child in case} & {"failure", "error", "skipped"} for case in cases]
    passed, skipped = outcomes.count(set()), outcomes.count({"skipped"})
    broke = exit_code not in (0, PYTEST_FOUND_NO_TESTS)
    return Tally(passed, max(len(cases) - passed - skipped, int(broke)), skipped)


def from_odoo_log(log: str, exit_code: int) -> Tally:
    totals = re.findall(r"(\d+) failed, (\d+) error\(s\) of (\d+) tests when loading", log)
    if not totals:
        return Tally(failed=1)
    failures, errors, ran = map(int, totals[-1])
    skipped = len(re.findall(r" INFO \S+ odoo\.\S+: skipped ", log))
    failed = max(failures + errors, int(exit_code != 0))
    return Tally(max(ran - failed - skipped, 0), failed, skipped)
