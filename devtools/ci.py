"""`./dev ci`: every check, on every Odoo that this machine has."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from devtools.console import say
from devtools.places import ROOT
from devtools.source import checkout_source, last_checkout
from devtools.system import on_path
from devtools.testing import stream


def ci(_arguments: list[str]) -> int:
    """Lint, then test on Debian's Odoo and on the checkout last seen in ODOO_SRC."""
    sources = {}
    if checkout := os.environ.get("ODOO_SRC") or last_checkout():
        source = checkout_source(checkout)
        sources[f"Odoo {source.version} (checkout)"] = str(source.path)
    if on_path("apt-get") or not sources:
        sources["Odoo 19 (Debian)"] = ""
    first = next(iter(sources))
    tests = [(odoo, "test --all" if odoo == first else "test") for odoo in sources]
    checks = [(first, "lint"), *tests, (first, "test --odoo-runner")]

    def passes(check: tuple[str, str]) -> bool:
        odoo, command = check
        say(f"=== ./dev {command}, {odoo}")
        env = os.environ | {"ODOO_SRC": sources[odoo]}
        label = f"{odoo.split()[1]} {'runner' if 'runner' in command else command.split()[0]}"
        return stream([sys.executable, ROOT / "dev", *command.split()], env, label) == 0

    # Most of a suite waits for one process at a time, so two at once halve the time.
    with ThreadPoolExecutor(max_workers=2) as pool:
        outcomes = [passes(checks[0]), *pool.map(passes, checks[1:])]
    for (odoo, command), passed in zip(checks, outcomes, strict=True):
        print(f"{'passed' if passed else 'FAILED'}  ./dev {command}, {odoo}")
    print(f"Odoo versions covered: {', '.join(sources)}")
    return 0 if all(outcomes) else 1
