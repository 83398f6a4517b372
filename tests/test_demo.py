"""The README's first command, in a copy of the checkout that has never been set up."""

import json
import os
import re
import shutil
import signal
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from devtools.environments import PYTHON
from devtools.places import ROOT
from devtools.system import free_port, port_is_free, run
from harness.clients import McpClient
from harness.rpc import Rpc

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


def wait_for_the_restart(log):
    give_up = time.monotonic() + 120
    while log.read_text().count("HTTP service (werkzeug) running") < 2:
        assert time.monotonic() < give_up, log.read_text()[-2000:]
        time.sleep(0.2)


def test_the_demo_plays_its_link_approves_and_the_audit_verifies(dev, browser):
    assert "usage: ./dev admin" in dev("admin", "--help")
    assert not (dev.folder / ".dev").exists()

    printed = dev("demo")
    demo = json.loads((dev.folder / ".dev/demo.json").read_text())
    assert "replayed: true" in printed
    assert "policy_denied" in printed
    assert re.search(r"P\d{5} to .*Lamps for a hotel", printed, re.S)
    assert re.search(r"for PO-4711, 3 lines\s+Line 2, .* was expected.*is now sent", printed, re.S)

    page = browser.sign_in(SimpleNamespace(**demo), **demo["approver"])
    page.goto(printed.split()[-1])
    page.click("button[name=approve]")
    expect(page.locator("button[name=action_undo]")).to_be_visible()

    key = demo["keys"]["sales-assistant"]
    with McpClient(demo["bridge"], demo["url"], demo["db"], key) as agent:
        assert agent.call("erp_proposal_status")["proposals"][0]["status"] == "committed"
    assert dev("admin", "verify-audit").startswith("OK")

    log = dev.folder / ".dev/logs/demo.log"
    os.kill(int((dev.folder / ".dev/servers/demo.pid").read_text()), signal.SIGHUP)
    wait_for_the_restart(log)
    admin = Rpc(demo["url"], demo["db"], **demo["admin"])
    admin("agent.agent", "write", admin("agent.agent", "search", []), {"active": False})
    assert "replayed: true" in dev("demo")

    dev("stop")
    assert port_is_free(dev.port)
