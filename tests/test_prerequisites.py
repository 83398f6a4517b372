"""An Odoo that lacks what the addon needs keeps working, and is told why it cannot install it."""

import re
import subprocess

import pytest

from devtools.environments import odoo_python, uv
from devtools.installation import LAUNCHER
from devtools.places import CACHE, ROOT, built
from devtools.system import run

LACKS = {
    "Agent Gateway needs jsonschema in Odoo's Python environment.": (
        "sys.modules['jsonschema'] = None"
    ),
    "Agent Gateway needs jsonschema 4.10 or later (not 3.2.0) in Odoo's Python environment.": (
        "sys.path.insert(0, {old!r})"
    ),
    # The version is the one thing that the addon asks of Odoo before it refuses.
    "Agent Gateway runs on Odoo 18 and 19, and this is Odoo 20.": (
        "import odoo.release as r; r.version_info = (20, *r.version_info[1:])"
    ),
}
INSTALLED = (
    "SELECT state FROM ir_module_module WHERE name = 'agent_gateway' AND state != 'uninstalled'"
)


def old_library(folder):
    run(
        [uv(), "pip", "install", "--python", odoo_python(), "--target", folder, "jsonschema==3.2.0"]
    )


@pytest.mark.slow
@pytest.mark.parametrize("sentence", LACKS, ids=["no jsonschema", "old jsonschema", "Odoo 20"])
def test_the_shell_still_opens_and_the_addon_is_refused_in_one_sentence(lab, sentence):
    database, odoo = lab.database(addons=False), lab.installation
    lack = LACKS[sentence].format(old=str(built(CACHE / "jsonschema-3.2.0", old_library)))

    def odoo_bin(*arguments, script=""):
        launch = f"runpy.run_path({str(LAUNCHER)!r}, run_name='__main__')"
        start = f"import runpy, sys; {lack}; {launch}"
        command = [
            "-c" if part == "-P" else start if part == LAUNCHER else part
            for part in odoo.on(database, *arguments)
        ]
        return subprocess.run(
            command, input=script, env=odoo.env, capture_output=True, text=True, check=False
        )

    script = """
print(env['res.users'].search_count([('login', '=', 'admin')]), 'admin')
modules = env['ir.module.module']
modules.update_list()
try:
    modules.search([('name', '=', 'agent_gateway')]).button_immediate_install()
except Exception as error:
    print(error)
"""
    assert odoo_bin("shell", "--no-http", script=script).stdout.splitlines() == [
        "1 admin",
        sentence,
    ]
    assert not odoo.cluster.sql(INSTALLED, database)
    command = odoo_bin("agent_gateway", "pending")
    assert (command.returncode, command.stderr.strip()) == (1, sentence)


def test_the_oldest_versions_are_those_of_the_requirements():
    source = (ROOT / "addons/agent_gateway/prerequisites.py").read_text()
    checked = dict(re.findall(r'\("([\w-]+)", "([\d.]+)"\)', source))
    required = dict(re.findall(r"(\S+)>=([\d.]+)", (ROOT / "addons/requirements.txt").read_text()))
    assert checked == {name: oldest for name, oldest in required.items() if name != "oauthlib"}
