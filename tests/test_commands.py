"""`odoo-bin agent_gateway`: policies, keys and waiting proposals."""

import json

import pytest
import yaml

FILE = """\
agents:
  by-command:
    mode: read-write
    models:
      res.partner: {read: [name, function], write: [function]}
"""


@pytest.mark.slow
def test_from_a_policy_file_to_a_waiting_proposal(odoo, tmp_path):
    file, operator = tmp_path / "policy.yaml", odoo.make_user(["base.group_partner_manager"])

    file.write_text(FILE.replace("[function]", "[functoin]"))
    refused = odoo.cli("import-policy", file)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "line 5" in refused.stderr
    assert "Traceback" not in refused.stderr

    file.write_text(FILE)
    assert "by-command: new" in odoo.cli("check-policy", file).stdout
    assert odoo.admin("agent.agent", "search", [("name", "=", "by-command")]) == []
    assert odoo.cli("import-policy", file).returncode == 0
    exported = yaml.safe_load(odoo.cli("export-policy").stdout)["agents"]["by-command"]
    assert exported["models"] == {
        "res.partner": {"read": ["function", "name"], "write": ["function"]}
    }

    issued = odoo.cli("issue-key", "by-command", "--operator", operator.login, "--days", "2")
    [key] = issued.stdout.splitlines()
    assert odoo.gateway(key).call("erp_describe")["operator"] == operator.login

    partner = odoo.admin("res.partner", "create", {"name": "Listed", "function": "Buyer"})
    request = {"model": "res.partner", "ids": [partner], "values": {"function": "A\nB\x1b[2J"}}
    proposal = odoo.gateway(key).call("erp_propose_write", **request)
    listing = odoo.cli("pending").stdout
    assert (
        f"  Listed\n    Job Position: Buyer -> A\\nB[U+001B][2J\n  {proposal['url']}\n" in listing
    )


@pytest.mark.slow
def test_roles_are_added_and_taken_off_and_the_page_follows(odoo):
    odoo.import_policy({"version": 2, "agents": {"tagged": {"roles": ["sales"]}}})

    added = odoo.cli("add-role", "tagged", "CRM")
    assert "models > crm.lead > read" in added.stdout, added
    models = json.loads(odoo.cli("describe-agent", "tagged", "--json").stdout)["models"]
    assert models["res.partner"]["masked"]["phone"] == "last4"
    assert {"street", "category_id"} <= set(models["res.partner"]["read"])
    assert "tool:odoo_create_lead" in models["crm.lead"]["without_a_person"]
    assert "action:won" in models["crm.lead"]["with_approval"]

    assert odoo.cli("remove-role", "tagged", "sales").returncode == 0
    again = odoo.cli("remove-role", "tagged", "sales")
    assert (again.returncode, "Its roles: crm." in again.stderr) == (1, True)
    page = odoo.cli("describe-agent", "tagged").stdout
    assert "Create a lead." in page
    assert "quotation" not in page
