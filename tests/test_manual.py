"""The manual's calls are made, its replies compared, and its links followed."""

import json
import re

import pytest
import yaml

from devtools.places import ROOT
from harness import Lab, Refused
from harness.web_session import WebSession

DOCS = ROOT / "docs"
ANY = "…"


@pytest.fixture(scope="module")
def shop(session_lab):
    with Lab() as lab:
        odoo = lab.serve()
        harbour, brass = odoo.admin(
            "res.partner",
            "create",
            [
                {"name": name, "is_company": True, "city": "Leith"}
                for name in ("Harbour Lamps", "Brass Works")
            ],
        )
        contact = {
            "name": "Front Office",
            "email": "office@harbour.example",
            "phone": "+1 555 010 2001",
        }
        odoo.admin("res.partner", "create", {**contact, "parent_id": harbour})
        offer = (0, 0, {"partner_id": brass, "price": 22})
        odoo.admin(
            "product.product",
            "create",
            {"name": "Storm Lantern", "list_price": 40, "seller_ids": [offer]},
        )
        project = odoo.admin("project.project", "create", {"name": "Showroom"})
        odoo.admin("project.task", "create", {"name": "Paint the hall", "project_id": project})
        odoo.admin(
            "ir.sequence", "write", [odoo.admin.ref("sale.seq_sale_order")], {"number_next": 1001}
        )
        roles = [page.stem for page in (DOCS / "roles").glob("*.md")]
        script = (
            f"print(json.dumps({{r: env['agent.preset']._sum_of([r]).document for r in {roles}}}))"
        )
        odoo.import_policy({"agents": yaml.safe_load(odoo.shell(f"import json; {script}"))})
        yield odoo


def shown(text):
    """A reply as the page prints it, with its ellipses as JSON."""
    return json.loads(
        text.replace(f": {ANY}", f': "{ANY}"').replace(f", {ANY}}}", f', "{ANY}": "{ANY}"}}')
    )


def as_far_as(page, reply):
    """The reply, with an ellipsis wherever the page has one."""
    if page == ANY:
        return ANY
    if isinstance(page, dict) and isinstance(reply, dict):
        kept = {
            key: as_far_as(page.get(key), value)
            for key, value in reply.items()
            if key in page or ANY not in page
        }
        return kept | ({ANY: ANY} if ANY in page else {})
    if isinstance(page, list) and len(page) == len(reply):
        return list(map(as_far_as, page, reply))
    return reply


def test_the_worked_conversation_is_what_the_gateway_says(shop):
    person = shop.make_user(["sales_team.group_sale_salesman", "agent_gateway.group_approver"])
    turns = re.findall(r"```\n(\w+) (.*?)\n\n(.*?)\n```", (DOCS / "concepts.md").read_text(), re.S)
    assert len(turns) == 5
    with shop.mcp(shop.issue_key("sales", person)) as agent:
        for tool, arguments, printed in turns:
            try:
                reply = agent.call(tool, **json.loads(arguments))
            except Refused as refusal:
                reply = refusal.body
            assert as_far_as(shown(printed), reply) == shown(printed)
            if "proposal" in reply:
                WebSession(shop, person.login, person.password).approve(
                    reply["proposal"]["proposal_id"]
                )
    assert shop.sql("SELECT state, amount_untaxed FROM sale_order WHERE name = 'S01001'") == [
        ("draft", 160)
    ]


@pytest.mark.parametrize("page", sorted((DOCS / "roles").glob("*.md")), ids=lambda page: page.stem)
def test_each_call_on_a_roles_page_is_answered_under_its_preset(shop, page):
    agent = shop.gateway(shop.issue_key(page.stem, shop.admin.ref("base.user_admin")))
    calls = re.findall(r"\| `(\w+) (\{.*\})` \|", page.read_text())
    assert len(calls) >= 3
    for tool, arguments in calls:
        assert agent.call(tool, **json.loads(arguments))["company"]


def test_the_clerks_jobs_are_done_with_the_calls_on_their_page(shop):
    """The page's ids and numbers stand for records of the reader's own."""
    admin = shop.admin.ref("base.user_admin")
    [harbour], [brass], [lantern] = (
        shop.admin(model, "search", [("name", "=", name)])
        for model, name in (
            ("res.partner", "Harbour Lamps"),
            ("res.partner", "Brass Works"),
            ("product.product", "Storm Lantern"),
        )
    )
    shop.admin("res.partner", "write", [harbour], {"email": "orders@harbour.example"})
    file = {"name": "po.txt", "raw": "HL-12", "res_model": "res.partner", "res_id": harbour}
    line = (0, 0, {"product_id": lantern, "product_qty": 20})
    purchase = shop.admin("purchase.order", "create", {"partner_id": brass, "order_line": [line]})
    shop.admin("purchase.order", "button_confirm", [purchase])
    own = {
        "900": shop.admin("ir.attachment", "create", file),
        "P00500": shop.admin.read("purchase.order", purchase, "name"),
    }
    sales, buyer = (shop.gateway(shop.issue_key(role, admin)) for role in ("sales", "buyer"))
    replies = {}
    for tool, printed in re.findall(r"\| `(\w+) (\{.*\})` \|", (DOCS / "jobs.md").read_text()):
        arguments = "".join(str(own.get(word, word)) for word in re.split(r"\b", printed))
        agent = sales if tool in [one["name"] for one in sales.tools()] else buyer
        replies[tool] = agent.call(tool, **json.loads(arguments))
        if tool == "odoo_create_sale_order_draft":
            own |= {"700": replies[tool]["order"]["id"], "S01001": replies[tool]["order"]["name"]}
    warnings = replies["odoo_create_sale_order_draft"]["warnings"]
    assert "price_differs" in [warning["code"] for warning in warnings]
    assert replies["odoo_update_sale_order_draft"]["proposal"]["beyond_limits"] == ["price"]
    assert replies["odoo_propose_message"]["status"] == "pending"
    assert replies["odoo_check_bill"]["differences"][0]["kind"] == "price"


def test_every_link_leads_to_a_file_and_a_heading():
    for page in (ROOT / "README.md", *DOCS.rglob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings
                ], (page, path)
