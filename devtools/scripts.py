"""Commands that run one of the scripts under tests/, with the harness at hand."""

import os
import subprocess

from devtools.console import DevError
from devtools.environments import client_python
from devtools.installation import open_installation
from devtools.places import ROOT
from devtools.templates import TEMPLATE_VARIABLE, addons_template
from devtools.testing import test

FAULT_WRITES = "1000"


def _run_module(name: str, arguments: list[str]) -> int:
    if not any((ROOT / "tests" / file).exists() for file in (f"{name}.py", f"{name}/__main__.py")):
        raise DevError(f"This checkout has no tests/{name}.")
    with open_installation() as odoo:
        env = os.environ | {TEMPLATE_VARIABLE: addons_template(odoo)}
        return subprocess.call([client_python(), "-m", name, *arguments], env=env)


def bench(arguments: list[str]) -> int:
    """Run the benchmarks."""
    return _run_module("bench", arguments)


def screenshots(arguments: list[str]) -> int:
    """Take the documentation's screenshots again."""
    return _run_module("screenshots", arguments)


def faults(arguments: list[str]) -> int:
    """Run the fault-injection tests at full length."""
    os.environ.setdefault("FAULT_WRITES", FAULT_WRITES)
    return test([str(ROOT / "tests/test_faults.py"), *arguments])
