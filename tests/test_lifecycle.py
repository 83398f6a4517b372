"""Installing, upgrading and uninstalling the addons, and the configuration file that is shipped."""

import pytest

from devtools.addons import PRODUCT_FOLDERS, addon_names
from devtools.installation import complaints
from harness import Refused

ADDONS = addon_names(PRODUCT_FOLDERS)
POLICY = {"models": {"res.partner": {"read": ["name"]}}}

# One process does all three, as the Apps screen would, with an agent and its key in the database.
LIFECYCLE = """
import json

def press(button, *more):
    getattr(env["ir.module.module"].search([("name", "in", ["agent_gateway", *more])]), button)()
    env.cr.commit()
    env.transaction.reset()
    installed = env["ir.module.module"].search([("state", "=", "installed")]).mapped("name")
    print("AFTER", button, *sorted(name for name in installed if name in ADDONS))

env["ir.module.module"].update_list()
press("button_immediate_install", "agent_gateway_oauth")
from odoo.addons.agent_gateway.kernel.policy import files
files.load(env["agent.agent"], json.dumps({"version": 1, "agents": {"a": POLICY}}).encode())
env["agent.agent"].search([("name", "=", "a")])._issue_key()
env.cr.commit()
press("button_immediate_upgrade")
assert env["agent.key"].search_count([]) == 1, "The upgrade lost the key."
press("button_immediate_uninstall")
"""


@pytest.mark.slow
def test_installing_upgrading_and_uninstalling_log_no_warning(lab):
    odoo, database = lab.installation, lab.database(addons=False)
    script = f"ADDONS = {ADDONS}\nPOLICY = {POLICY}\n{LIFECYCLE}"

    log = odoo.log_of(database, "shell", "--no-http", script=script)

    assert complaints(log) == []
    assert [line.split()[1:] for line in log.splitlines() if line.startswith("AFTER")] == [
        ["button_immediate_install", *ADDONS],
        ["button_immediate_upgrade", *ADDONS],
        ["button_immediate_uninstall"],
    ]
    tables = odoo.cluster.sql("SELECT tablename FROM pg_tables", database)
    assert [table for table in tables if table.startswith("agent_")] == []
    assert odoo.cluster.sql("SELECT proname FROM pg_proc WHERE proname ~ '^agent_'", database) == []


@pytest.mark.slow
def test_the_shipped_configuration_serves_a_database_with_the_addon_beside_one_without(lab):
    without = lab.database(addons=False)
    odoo = lab.serve(lab.database(), without, shipped_config=True)
    key = odoo.make_agent(POLICY, name="reader")

    assert odoo.gateway(key).request("hello")["agent"] == "reader"
    with pytest.raises(Refused) as refusal:
        odoo.on(without).gateway(key).request("hello")
    assert refusal.value.body["cause"] == "not_installed"
    assert odoo.on(without).admin("res.partner", "search_count", []) > 0
