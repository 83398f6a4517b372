"""`./dev ci`: every check, on every Odoo that this machine has."""

import os
import subprocess
import sys

from devtools.console import say
from devtools.places import ROOT
from devtools.source import checkout_source, last_checkout
from devtools.system import on_path


def ci(_arguments: list[str]) -> int:
    """Lint, then test on Debian's Odoo and on the checkout last seen in ODOO_SRC."""
    sources = {}
    if checkout := os.environ.get("ODOO_SRC") or last_checkout():
        source = checkout_source(checkout)
        sources[f"Odoo {source.version} (checkout)"] = str(source.path)
    if on_path("apt-get") or not sources:
        sources["Odoo 19 (Debian)"] = ""
    first = next(iter(sources))
    checks = [(first, "lint"), *((odoo, "test") for odoo in sources), (first, "test --odoo-runner")]
    outcomes = [_passes(command, sources[odoo]) for odoo, command in checks]
    for (odoo, command), passed in zip(checks, outcomes, strict=True):
        print(f"{'passed' if passed else 'FAILED'}  ./dev {command}, {odoo}")
    print(f"Odoo versions covered: {', '.join(sources)}")
    return 0 if all(outcomes) else 1


def _passes(command: str, checkout: str) -> bool:
    say(f"=== ./dev {command}")
    env = os.environ | {"ODOO_SRC": checkout}
    return subprocess.call([sys.executable, ROOT / "dev", *command.split()], env=env) == 0
