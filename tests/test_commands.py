"""`odoo-bin agent_gateway`: policies, keys and waiting proposals."""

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
