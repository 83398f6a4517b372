"""The product's main job, end to end: the demo's policy, the real bridge and a real browser."""

from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from harness import Refused

DEMO_POLICY = yaml.safe_load((Path(__file__).parent.parent / "demo/policy.yaml").read_text())
OLD_PHONE, NEW_PHONE = "+1 555-010-2001", "+1 555-010-7345"
APPROVER_GROUPS = [
    "agent_gateway.group_approver",
    "agent_gateway.group_auditor",
    "base.group_partner_manager",
]


@pytest.fixture
def customer(odoo):
    values = {"name": "Harbour Lamps", "phone": OLD_PHONE, "email": "orders@harbour.example.com"}
    return odoo.admin("res.partner", "create", {"is_company": True, **values})


def test_an_agent_reads_drafts_and_proposes_and_a_person_approves(odoo, browser, customer):
    odoo.import_policy(DEMO_POLICY)
    approver = odoo.make_user(APPROVER_GROUPS)
    key = odoo.issue_key("sales-assistant")
    [(entries_before,)] = odoo.sql("SELECT coalesce(max(id), 0) FROM agent_audit")

    with odoo.mcp(key) as agent:
        [found] = agent.call("odoo_search_partner", query="Harbour Lamps")["partners"]
        assert (found["id"], found["phone"]) == (customer, "***2001")
        assert "orders@" not in found["email"]

        [cabinet] = agent.call("odoo_search_product", query="Large Cabinet")["products"]
        [stock] = cabinet["stock"]
        on_hand = odoo.admin(
            "product.product",
            "read",
            [cabinet["id"]],
            ["qty_available"],
            context={"warehouse_id": odoo.admin.ref("stock.warehouse0")},
        )
        assert stock["on_hand"] == on_hand[0]["qty_available"] > 0

        request = {
            "customer_id": customer,
            "lines": [{"product_id": cabinet["id"], "quantity": 2}],
            "idempotency_key": "main-job-quotation",
        }
        first = agent.call("odoo_create_sale_order_draft", **request)
        second = agent.call("odoo_create_sale_order_draft", **request)
        order = first["order"]
        assert (first["replayed"], second["replayed"], second["order"]) == (False, True, order)
        assert order["amount_total"] == odoo.admin.read("sale.order", order["id"], "amount_total")

        with pytest.raises(Refused, match="policy_denied"):
            agent.call(
                "erp_propose_write", model="sale.order", ids=[order["id"]], values={"state": "sale"}
            )
        orders = odoo.sql("SELECT id, state FROM sale_order WHERE partner_id = %s", [customer])
        assert orders == [(order["id"], "draft")]

        proposal = agent.call(
            "erp_propose_write", model="res.partner", ids=[customer], values={"phone": NEW_PHONE}
        )
        change = {"phone": {"from": "***2001", "to": NEW_PHONE}}
        assert [(row["id"], row["changes"]) for row in proposal["diff"]] == [(customer, change)]
        with pytest.raises(Refused, match="approval_invalid"):
            agent.call("erp_commit", proposal_id=proposal["proposal_id"])
        assert odoo.admin.read("res.partner", customer, "phone") == OLD_PHONE

        approve_in_browser(browser, proposal["url"], approver)

        assert odoo.admin.read("res.partner", customer, "phone") == NEW_PHONE
        outcome = agent.call("erp_commit", proposal_id=proposal["proposal_id"])
        assert (outcome["status"], outcome["written"]) == ("committed", [customer])

    rows = odoo.sql("SELECT e::text FROM agent_audit e WHERE id > %s", [entries_before])
    audit = "\n".join(text for (text,) in rows)
    for evidence in (
        *("odoo_search_partner", "odoo_search_product", "odoo_create_sale_order_draft"),
        *("erp_propose_write", "erp_commit", "policy_denied", "approval_invalid"),
        *(proposal["digest"], approver.login),
    ):
        assert evidence in audit
    assert key not in audit
    assert OLD_PHONE not in audit
    verified = odoo.cli("verify-audit")
    assert verified.returncode == 0, verified.stdout + verified.stderr


def approve_in_browser(browser, link, approver):
    """Follow the link while signed out, as someone does who gets it in a chat."""
    page = browser.new_page()
    page.goto(link)
    browser.submit_login(page, approver.login, approver.password)
    expect(page.locator(".o_form_view")).to_contain_text(OLD_PHONE)
    expect(page.locator(".o_form_view")).to_contain_text(NEW_PHONE)
    page.click("button[name=approve]")
    expect(page.locator(".o_notification")).to_contain_text("Approved and applied.")
