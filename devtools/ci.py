"""`./dev ci`: all that a fresh machine checks."""

import os
import sys

from devtools.console import say
from devtools.places import ROOT
from devtools.testing import stream

CHECKS = ("lint", "test")


def ci(_arguments: list[str]) -> int:
    """Lint, then run the tests, on ODOO_SRC or else on Debian's Odoo."""
    outcomes = {}
    for check in CHECKS:
        say(f"=== ./dev {check}")
        outcomes[check] = stream([sys.executable, ROOT / "dev", check], os.environ, "") == 0
    for check, passed in outcomes.items():
        print(f"{'passed' if passed else 'FAILED'}  ./dev {check}")
    return 0 if all(outcomes.values()) else 1
