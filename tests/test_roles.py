"""The roles from outside: their commands, with Delivery, and a pack's removal."""

import pytest
import yaml

from devtools.installation import complaints
from harness import Refused
from harness.web_session import WebSession

pytestmark = pytest.mark.slow


def test_a_printed_preset_imports_and_check_access_names_what_fails(odoo, tmp_path):
    file = tmp_path / "policy.yaml"
    file.write_text(odoo.cli("preset", "Buyer", "steward", "--name", "printed").stdout)
    imported = odoo.cli("import-policy", file)
    assert (imported.returncode, "To fix" in imported.stdout) == (0, False), imported
    assert odoo.cli("check-access", "printed").returncode == 0

    clerk = odoo.make_user(["base.group_user"])
    checked = odoo.cli("check-access", "printed", "--operator", clerk.login)
    assert (checked.returncode, "missing: odoo_create_rfq_draft" in checked.stdout) == (1, True)
    unknown = odoo.cli("preset", "byer")
    assert (unknown.returncode, unknown.stdout, "buyer" in unknown.stderr) == (1, "", True)


@pytest.fixture
def site(lab):
    database = lab.database()
    assert complaints(lab.installation.load(database, "-i", "stock_delivery")) == []
    return lab.serve(database)


def test_a_tracking_number_is_proposed_and_packs_go_with_proposals_waiting(site):
    roles = ("buyer", "crm", "projects", "warehouse", "receivables")
    policy = yaml.safe_load(site.cli("preset", *roles, "--name", "all").stdout)
    policy["agents"]["all"]["limits"] = {"purchase": {"max_quantity": 1}}
    site.import_policy(policy)
    agent = site.gateway(site.issue_key("all"))
    admin = site.admin.ref("base.user_admin")
    group = site.admin.ref("agent_gateway.group_approver")
    site.admin(
        "res.groups", "write", [group], {"user_ids" if site.version > 18 else "users": [(4, admin)]}
    )
    person = WebSession(site, "admin", "admin")

    transfer = agent.call("odoo_search_transfer", direction="outgoing")["transfers"][0]
    change = {
        "model": "stock.picking",
        "ids": [transfer["id"]],
        "values": {"carrier_tracking_ref": "1Z99"},
    }
    person.approve(agent.call("erp_propose_write", **change)["proposal_id"])
    [found] = agent.call("odoo_search_transfer", query="1z99")["transfers"]
    assert (found["id"], found["tracking"]) == (transfer["id"], "1Z99")

    def act(model, action):
        [record] = site.admin(model, "search", [("stage_id.sequence", "<", 3)], limit=1)
        return agent.call("erp_propose_action", model=model, id=record, action=action)

    request = {"vendor": "Wood Corner", "lines": [{"product": "Large Cabinet", "quantity": 2}]}
    waiting = [
        agent.call("odoo_create_rfq_draft", **request, idempotency_key="a")["proposal"],
        agent.call("erp_propose_write", **change | {"values": {"carrier_tracking_ref": "2"}}),
        act("crm.lead", "won"),
        act("project.task", "done"),
    ]
    orders = site.admin("purchase.order", "search_count", [])
    packs = [f"agent_gateway_{name}" for name in ("purchase", "crm", "project", "stock", "account")]
    modules = site.admin("ir.module.module", "search", [("name", "in", packs)])
    site.admin("ir.module.module", "button_immediate_uninstall", modules)

    for proposal in (one["proposal_id"] for one in waiting):
        assert person.form("agent.proposal", proposal)["review"]
        person.approve(proposal)
        assert site.admin.read("agent.proposal", proposal, "state") == "failed"
    assert site.admin("purchase.order", "search_count", []) == orders
    assert agent.call("odoo_search_partner", query="Wood Corner")["partners"]
    assert len(agent.call("erp_proposal_status")["proposals"]) == 5
    with pytest.raises(Refused, match="unknown_tool"):
        agent.call("odoo_receivables")
