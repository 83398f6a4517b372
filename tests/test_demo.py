"""The README's first command, in a copy of the checkout that has never been set up."""

import json
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from devtools.environments import PYTHON
from devtools.places import ROOT
from devtools.system import free_port, port_is_free, run
from harness.clients import McpClient

pytestmark = pytest.mark.slow

UNTRACKED = shutil.ignore_patterns(".*", "__pycache__", "dist", "node_modules")


@pytest.fixture
def dev():
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # PostgreSQL's own user must be able to enter it.
        copy = shutil.copytree(ROOT, Path(folder, "checkout"), ignore=UNTRACKED)
        env = os.environ | {"ODOO_PORT": str(free_port())}

        def command(*arguments):
            return run([PYTHON, "dev", *arguments], cwd=copy, env=env)

        command.folder, command.port = copy, int(env["ODOO_PORT"])
        try:
            yield command
        finally:
            command("stop")


def test_the_demo_plays_its_link_approves_and_the_audit_verifies(dev, browser):
    printed = dev("demo")
    demo = json.loads((dev.folder / ".dev/demo.json").read_text())
    assert "replayed: true" in printed
    assert "policy_denied" in printed
    assert re.search(r"P\d{5} to .*Lamps for a hotel", printed, re.S)

    page = browser.sign_in(SimpleNamespace(**demo), **demo["approver"])
    page.goto(printed.split()[-1])
    page.click("button[name=approve]")
    expect(page.locator("button[name=action_undo]")).to_be_visible()

    key = demo["keys"]["sales-assistant"]
    with McpClient(demo["bridge"], demo["url"], demo["db"], key) as agent:
        assert agent.call("erp_proposal_status")["proposals"][0]["status"] == "committed"
    assert dev("admin", "verify-audit").startswith("OK")
    dev("stop")
    assert port_is_free(dev.port)
