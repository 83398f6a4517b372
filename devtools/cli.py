"""The commands of `./dev`.

A command is a function that takes its arguments and returns an exit code. To add one, list it here:
its name and its docstring make the help.
"""

import signal
import sys

from devtools.ci import ci
from devtools.compat import compat
from devtools.console import DevError, say
from devtools.demo import admin, demo, shell, stop
from devtools.environments import lock, python
from devtools.lint import lint
from devtools.packages import package
from devtools.reference import tools
from devtools.scripts import bench, faults, screenshots
from devtools.sweep import sweep
from devtools.testing import test
from devtools.translations import translations

COMMANDS = {
    command.__name__: command
    for command in (
        *(demo, admin, shell, stop),
        *(test, lint, ci, bench, faults, sweep, compat, screenshots),
        *(python, lock, package, translations, tools),
    )
}


def usage() -> str:
    commands = "".join(f"  {name:12} {command.__doc__}\n" for name, command in COMMANDS.items())
    return (
        f"usage: ./dev COMMAND [ARGUMENTS]\n\n{commands}\n"
        "ODOO_SRC names an Odoo 18 or 19 checkout; without it, Debian's Odoo 19 is used,\n"
        "or with no Debian mirror a clone of Odoo 18 from ODOO_GIT.\n"
        "ODOO_PORT moves the demo from port 8069. See docs/development.md."
    )


def main(arguments: list[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name in ("-h", "--help", "help"):
        print(usage())
        return 0
    if name not in COMMANDS:
        print(f"dev: there is no command {name!r}.\n\n{usage()}", file=sys.stderr)
        return 2
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as for Ctrl-C.
    try:
        return COMMANDS[name](rest)
    except DevError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
