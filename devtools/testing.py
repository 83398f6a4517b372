"""`./dev test`: sends each test to the environment that it needs and adds up the results."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from devtools.addons import ALL_FOLDERS, addon_names, find_addons
from devtools.console import DevError, say
from devtools.environments import client_python, odoo_python
from devtools.installation import Installation, complaints, open_installation
from devtools.leftovers import clear_leftovers
from devtools.places import ROOT, STATE
from devtools.system import Command, chromium, free_port, nginx
from devtools.tally import Tally, from_odoo_log, from_pytest
from devtools.templates import TEMPLATE_VARIABLE, addons_template

ADDONS, END_TO_END, BRIDGE = "addons", "tests", "bridge"
AT_ONCE = (os.cpu_count() or 1) + 1  # More would starve the browsers, which have timeouts.
RUN_PYTEST = ROOT / "devtools/run_pytest.py"
# Inside Odoo's process, its limits would apply to the test runner and to Chromium.
IN_PROCESS = {
    "limit_memory_hard": 0,
    "limit_memory_soft": 0,
    "limit_time_real": 0,
    "max_cron_threads": 0,
    "screenshots": STATE / "screenshots",
}
# pytest's options whose value may happen to be the name of a file.
TAKES_A_VALUE = {"-k", "-m", "-p", "-o", "-c", "--ignore", "--deselect", "--basetemp"}


def test(arguments: list[str]) -> int:
    """Run every test, or PATH... [pytest options]. --quick leaves out the slow ones."""
    if "--odoo-runner" in arguments:
        tally = _under_odoo_runner([a for a in arguments if a != "--odoo-runner"])
    else:
        tally = _under_pytest(arguments)
    if tally.skipped:
        say(f"{tally.skipped} skipped, which counts as failed")
    print(tally)
    return 0 if tally.is_success else 1


def _everything() -> dict[str, list[str]]:
    return {
        END_TO_END: [str(ROOT / "tests")],
        ADDONS: [str(a / "tests") for a in find_addons() if (a / "tests").is_dir()],
        BRIDGE: [str(ROOT / "bridge/tests")],
    }


def _suite_of(path: Path) -> str:
    """A path that belongs to no suite runs as the bridge's tests do, with no Odoo prepared."""
    if any(path.is_relative_to(folder) for folder in ALL_FOLDERS):
        return ADDONS
    return END_TO_END if path.is_relative_to(ROOT / "tests") else BRIDGE


def split_arguments(arguments: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Sort a command line into the paths of each suite and the options for pytest."""
    suites: dict[str, list[str]] = {}
    options = []
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        file, separator, test_name = argument.partition("::")
        path = Path(file).resolve()
        if argument.startswith("-") or previous in TAKES_A_VALUE:
            options.append(argument)
        elif path == ROOT:
            suites = _everything()
        elif path.exists():
            suites.setdefault(_suite_of(path), []).append(f"{path}{separator}{test_name}")
        elif previous.startswith("-") and path.suffix != ".py":
            options.append(argument)
        else:
            raise DevError(f"There is no test file or folder {file}.")
    return suites, options


def _under_pytest(arguments: list[str]) -> Tally:
    rebuild = "--rebuild" in arguments
    named, options = split_arguments([a for a in arguments if a != "--rebuild"])
    suites = {suite: paths for suite, paths in (named or _everything()).items() if paths}
    with ExitStack() as stack:
        env = dict(os.environ)
        if suites.keys() - {BRIDGE}:
            odoo = stack.enter_context(open_installation())
            clear_leftovers(odoo)
            chromium()
            if not named:  # A single test that needs it asks for it itself.
                nginx()
            template = addons_template(odoo, exact=rebuild or not named)
            env = os.environ | {TEMPLATE_VARIABLE: template}
        runs: list[Callable[[], Tally]] = []
        for suite, paths in suites.items():
            label = suite if len(suites) > 1 else ""
            # The long suites are halved, or one core would hold everything up.
            for half in (1, 2) if suite != BRIDGE and not named else (None,):
                share = [*paths, *options, *([f"--half={half}"] if half else [])]
                own = f"{label} {half}" if half else label
                if suite == ADDONS:
                    runs.append(partial(addon_tests, odoo, template, share, own))
                else:
                    runs.append(partial(_pytest, client_python(), share, env, own))
        if len(runs) == 1:
            return runs[0]()
        with ThreadPoolExecutor(max_workers=AT_ONCE) as pool:
            return sum(pool.map(lambda run: run(), runs), Tally())


def addon_tests(odoo: Installation, template: str, arguments: list[str], label: str) -> Tally:
    with odoo.scratch(template) as database:
        plugin = [
            f"--odoo-config={odoo.config(IN_PROCESS)}",
            f"--odoo-database={database}",
            "--odoo-http",
            "--noconftest",  # tests/conftest.py is for the other environment.
            "--odoo-log-level=info",
            f"--odoo-extra=logfile={_log_file(database)}",
        ]
        return _pytest(odoo_python(), [*plugin, *arguments], odoo.env, label)


def _log_file(database: str) -> Path:
    (STATE / "logs").mkdir(exist_ok=True)
    return STATE / f"logs/{database}.log"


def _pytest(python: Path, arguments: list[str], env: Mapping[str, str], label: str) -> Tally:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        options = [f"--config-file={ROOT / 'pyproject.toml'}", f"--junitxml={report}"]
        # -P keeps the working folder off the import path, where `addons` would shadow Odoo's.
        pytest: Command = [python, "-P", RUN_PYTEST, *options, *arguments]
        exit_code = stream(pytest, env, label)
        if not report.exists():
            print()  # pytest died, perhaps in the middle of a line.
        return from_pytest(report, exit_code)


def stream(command: Command, env: Mapping[str, str], label: str) -> int:
    """Run a command in view. With a label, which starts each line, it can share the screen."""
    if not label:
        return subprocess.call(command, env=env, cwd=ROOT)
    with subprocess.Popen(
        command, env=env, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        for line in process.stdout or ():
            sys.stdout.write(f"{label:9} | {line}")
            sys.stdout.flush()
    return process.returncode


def _under_odoo_runner(tags: list[str]) -> Tally:
    """Run the addons' tests as `odoo-bin --test-tags` does, while upgrading the addons."""
    names = addon_names()
    with open_installation() as odoo, odoo.scratch(addons_template(odoo)) as database:
        chromium()
        log = _log_file(database)
        say(f"Running the addons' tests under Odoo's runner. The log is {log}")
        command = odoo.command(
            "server",
            f"--config={odoo.config(IN_PROCESS)}",
            f"--database={database}",
            f"--update={','.join(names)}",
            f"--test-tags={','.join(tags or [f'/{name}' for name in names])}",
            f"--http-port={free_port()}",
            f"--logfile={log}",
            "--stop-after-init",
        )
        exit_code = subprocess.call(command, env=odoo.env, cwd=ROOT)
    print(*complaints(log.read_text()), sep="\n")
    return from_odoo_log(log.read_text(), exit_code)
