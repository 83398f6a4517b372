"""An approver's screens, in a real browser, on proposals made over real MCP."""

import pytest
from playwright.sync_api import expect

POLICY = {
    "mode": "read-write",
    "models": {"res.partner": {"read": ["name", "function"], "write": ["function"]}},
}


class Desk:
    """One agent, and the one person who approves its work."""

    def __init__(self, odoo, agent, approver):
        self.odoo, self.agent, self.approver = odoo, agent, approver

    def propose(self, title="Director"):
        partner = self.odoo.admin("res.partner", "create", {"name": "Pat Lee", "function": "Buyer"})
        request = {"model": "res.partner", "ids": [partner], "values": {"function": title}}
        return partner, self.agent.call("erp_propose_write", reason="<i>Promoted</i>", **request)

    def title(self, partner):
        return self.odoo.admin.read("res.partner", partner, "function")

    def status(self, proposal):
        reply = self.agent.call("erp_proposal_status", proposal_id=proposal["proposal_id"])
        return reply["proposals"][0]

    def sign_in(self, browser, **options):
        return browser.sign_in(self.odoo, self.approver.login, self.approver.password, **options)


@pytest.fixture
def desk(odoo, request):
    approver = odoo.make_user(["agent_gateway.group_approver", "base.group_partner_manager"])
    policy = {**POLICY, "approvers": [approver.login], "approval": getattr(request, "param", {})}
    with odoo.mcp(odoo.make_agent(policy)) as agent:
        yield Desk(odoo, agent, approver)


def test_approve_undo_reject_and_stale(desk, browser):
    page = desk.sign_in(browser)
    approve, review = page.locator("button[name=approve]"), page.locator(".o_agent_review")

    partner, proposal = desk.propose("Boss\u202e")
    page.goto(proposal["url"])
    expect(review.locator(".o_agent_old")).to_have_text("Buyer")
    expect(review.locator(".o_agent_new")).to_have_text("Boss[U+202E]")
    expect(review).to_contain_text("<i>Promoted</i>")
    expect(approve).not_to_be_focused()
    approve.click()
    page.click("button[name=action_undo]")
    expect(review.locator(".o_agent_new")).to_have_text("Buyer")
    assert desk.title(partner) == "Boss\u202e"
    approve.click()
    expect(approve).to_have_count(0)
    assert desk.title(partner) == "Buyer"

    partner, proposal = desk.propose()
    page.goto(proposal["url"])
    page.click("button[name=action_reject]")
    page.fill(".modal [name=reason] textarea", "Not yet")
    page.click(".modal button[name=action_reject]")
    expect(approve).to_have_count(0)
    assert (desk.status(proposal)["decision"]["reason"], desk.title(partner)) == (
        "Not yet",
        "Buyer",
    )

    partner, proposal = desk.propose()
    page.goto(proposal["url"])
    expect(approve).to_be_visible()
    desk.odoo.admin("res.partner", "write", [partner], {"function": "Owner"})
    approve.click()
    expect(page.locator("[name=problem]")).to_contain_text("The data changed")
    expect(review.locator(".o_agent_old")).to_have_text("Owner")
    assert (desk.status(proposal)["status"], desk.title(partner)) == ("stale", "Owner")


def test_the_inbox_approves_many_after_showing_them(desk, browser):
    partners = [desk.propose(title)[0] for title in ("First", "Second")]
    page = desk.sign_in(browser)
    page.goto(f"{desk.odoo.url}/odoo/agent-inbox")
    mine = page.locator(".o_data_row", has_text=desk.agent.call("erp_describe")["agent"])
    expect(mine).to_have_count(2)
    for row in mine.all():
        row.locator(".o_list_record_selector input").check()
    page.click("button[name=action_approve_many]")
    expect(page.locator(".modal .o_agent_new")).to_have_text(["Second", "First"])
    expect(page.locator(".modal button[name=action_approve]")).not_to_be_focused()
    page.click(".modal button[name=action_approve]")
    expect(page.locator(".o_notification")).to_contain_text("Approved: 2.")
    expect(mine).to_have_count(0)
    assert [desk.title(partner) for partner in partners] == ["First", "Second"]


@pytest.mark.parametrize("desk", [{"ask_password": True}], indirect=True)
@pytest.mark.slow
def test_on_a_phone_with_the_password_asked_again(desk, browser):
    partner, proposal = desk.propose("x" * 120)
    page = desk.sign_in(browser, viewport=(375, 740))
    page.goto(proposal["url"])
    box = page.locator(".o_agent_new").bounding_box()
    assert box["x"] + box["width"] <= 375
    page.click("button[name=approve]")
    page.fill(".modal input[type=password]", desk.approver.password)
    assert desk.title(partner) == "Buyer"
    page.click(".modal button[name=run_check]")
    expect(page.locator("button[name=approve]")).to_have_count(0)
    assert desk.title(partner) == "x" * 120


@pytest.mark.parametrize("decision", ["approve", "reject"])
@pytest.mark.slow
def test_on_a_phone_and_with_no_right_to_export_a_batch_is_decided(desk, browser, decision):
    partners = [desk.propose(title)[0] for title in ("First", "Second", "Third")]
    page = desk.sign_in(browser, viewport=(375, 740), is_mobile=True, has_touch=True)
    page.goto(f"{desk.odoo.url}/odoo/agent-inbox")
    page.locator("button[name=action_review]:visible").click()
    expect(page.locator(".modal .o_agent_new", has_text="Third").last).to_be_attached()
    if decision == "reject":
        page.locator(".modal button[name=action_ask_reason]:visible").click()
        page.locator(".modal [name=reason] textarea:visible").fill("Not these")
    page.locator(f".modal button[name=action_{decision}]:visible").click()
    expect(page.locator(".modal")).to_have_count(0)
    titles = ["First", "Second", "Third"] if decision == "approve" else ["Buyer"] * 3
    assert [desk.title(partner) for partner in partners] == titles
    assert not desk.odoo.rpc(desk.approver.login, desk.approver.password)(
        "agent.proposal", "search", [("waits_for_me", "=", True)]
    )
