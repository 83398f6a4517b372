"""A salesperson's jobs, each one call through the real bridge.

Expected figures come from Odoo's own form (see sales_setup.py) and from its Sales Analysis.
"""

import json
import uuid
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
from playwright.sync_api import expect

from harness import Lab, Refused

CREATE, ADD = "odoo_create_sale_order_draft", "odoo_add_order_line"
SEARCH, SUMMARY, PRODUCTS = "odoo_search_sale_order", "odoo_sales_summary", "odoo_search_product"
POLICY = {
    "mode": "read-write",
    "tools": [
        CREATE,
        ADD,
        SEARCH,
        SUMMARY,
        PRODUCTS,
        "odoo_get_sale_order",
        "odoo_preview_sale_order",
    ],
    "limits": {"max_discount": 10, "max_amount": 25_000},
}
MARCH = {"date_from": "2021-03-01", "date_to": "2021-03-31"}


@pytest.fixture(scope="module")
def shop(session_lab):
    """A database of its own, since the shop turns on pricelists and discounts."""
    with Lab() as lab:
        database = lab.database()
        script = Path(__file__).with_name("sales_setup.py").read_text()
        made = json.loads(lab.installation.shell(database, script))
        yield SimpleNamespace(odoo=lab.serve(database), **made)


@pytest.fixture(scope="module")
def connect(shop):
    """Gives the `call` of a new agent, which checks each result against the tool's schema."""

    def connect(policy, **binding):
        client = stack.enter_context(
            shop.odoo.mcp(shop.odoo.make_agent(POLICY | policy, **binding))
        )
        schemas = {tool["name"]: tool["outputSchema"] for tool in client.tools()}

        def call(tool, **arguments):
            result = client.call(tool, **arguments)
            jsonschema.validate(result, schemas[tool] | {"additionalProperties": False})
            return result

        return call

    with ExitStack() as stack:
        yield connect


@pytest.fixture(scope="module")
def agent(shop, connect):
    """In the main company, for a salesperson whose default company is North."""
    return connect({}, operator=shop.seller, company=shop.company)


@pytest.fixture(scope="module")
def spanish(connect):
    return connect(
        {"lang": "es_ES", "timezone": "Europe/Madrid", "warehouses": ["EAST"]}, name="es"
    )


@pytest.fixture(scope="module")
def northern(shop, connect):
    return connect({"companies": ["North"]}, company=shop.north)


def quotation(customer, *lines):
    keys = ("product_id", "quantity", "discount")
    return {"customer_id": customer, "lines": [dict(zip(keys, n, strict=False)) for n in lines]}


def draft(agent, customer, *lines):
    return agent(CREATE, **quotation(customer, *lines), idempotency_key=uuid.uuid4().hex)


def ids(reply):
    return [order["id"] for order in reply["orders"]]


def figures(order):
    names = ("amount_untaxed", "amount_tax", "amount_total", "currency")
    prices = [line["price_unit"] for line in order["lines"]]
    return {**{name: order[name] for name in names}, "prices": prices}


def order_count(shop):
    return shop.odoo.sql("SELECT count(*) FROM sale_order")[0][0]


def assert_drafted(shop, order, form, company):
    assert figures(order) == shop.forms[form]
    query = "SELECT state, company_id, amount_total::float FROM sale_order WHERE id = %s"
    assert shop.odoo.sql(query, [order["id"]]) == [("draft", company, order["amount_total"])]


def analysis(shop, company, *domain):
    """The untaxed total of confirmed orders in March, in Odoo's Sales Analysis."""
    march = [("date", ">=", "2021-03-01"), ("date", "<", "2021-04-01"), ("state", "=", "sale")]
    context = {"allowed_company_ids": [company], "tz": "UTC"}
    rows = shop.odoo.admin(
        "sale.report", "search_read", [*march, *domain], ["price_subtotal"], context=context
    )
    assert rows
    return pytest.approx(sum(row["price_subtotal"] for row in rows))


def test_what_did_this_customer_order_includes_its_contacts(shop, agent):
    assert ids(agent(SEARCH, customer="Wombat", state="sale")) == [shop.buyers, shop.own]


def test_which_quotations_were_open_for_this_customer_in_february(shop, agent):
    reply = agent(SEARCH, customer_id=shop.wombat, state="quotation", date_to="2021-02-28")
    assert ids(reply) == [shop.quoted]


def test_which_order_has_the_customers_reference(shop, agent):
    assert ids(agent(SEARCH, query="po-77")) == [shop.own]


def test_an_order_late_on_the_31st_is_an_april_order_in_madrid(shop, spanish):
    [order] = spanish(SEARCH, date_from="2021-04-01", date_to="2021-04-01")["orders"]
    assert (order["id"], order["date_order"]) == (shop.buyers, "2021-04-01T00:30:00+02:00")


def test_an_ambiguous_customer_gives_candidates(shop, agent):
    with pytest.raises(Refused, match="ambiguous") as refused:
        agent(SEARCH, customer="Works")
    assert [row["id"] for row in refused.value.body["candidates"]] == [shop.wombat, shop.numbat]


def test_how_much_of_an_order_is_delivered_and_invoiced(shop, agent):
    [line] = agent("odoo_get_sale_order", order_id=shop.buyers)["order"]["lines"]
    assert (line["quantity"], line["delivered"], line["invoiced"]) == (5, 2, 5)


def test_stock_by_barcode_in_each_warehouse(agent):
    [chair] = agent(PRODUCTS, query="4000000000017")["products"]
    assert chair["unit"]["name"] == "Units"
    assert chair["stock"] == [
        {"warehouse": "WH", "on_hand": 60, "free": 12, "forecast": 4},
        {"warehouse": "EAST", "on_hand": 7, "free": 7, "forecast": 7},
    ]


def test_a_spanish_agent_finds_the_chair_in_its_one_warehouse(spanish):
    [chair] = spanish(PRODUCTS, query="silla quokka")["products"]
    assert (chair["name"], [s["warehouse"] for s in chair["stock"]]) == ("Silla Quokka", ["EAST"])


def test_variants_are_told_apart(agent):
    desks = agent(PRODUCTS, query="Quokka Desk")["products"]
    assert [(desk["name"], desk["list_price"]) for desk in desks] == [
        ("Quokka Desk (Teal)", 300),
        ("Quokka Desk (Ochre)", 325),
    ]


def test_a_service_has_no_stock(agent):
    assert [row["stock"] for row in agent(PRODUCTS, query="Quokka Fitting")["products"]] == [None]


def test_a_months_total_converts_euros_as_sales_analysis_does(shop, agent):
    reply = agent(SUMMARY, group_by=["month"], **MARCH)
    [march] = reply["groups"]
    assert (march["month"], reply["currency"], reply["states"]) == ("2021-03", "USD", ["sale"])
    assert march["amount_untaxed"] == analysis(shop, shop.company) == 800 + 250 + 2 * 1000


def test_best_customers_count_their_contacts_orders(shop, agent):
    groups = agent(SUMMARY, group_by=["customer"], **MARCH)["groups"]
    assert [(group["customer"]["id"], group["amount_untaxed"]) for group in groups] == [
        (customer, analysis(shop, shop.company, ("commercial_partner_id", "=", customer)))
        for customer in (shop.numbat, shop.wombat)
    ]


def test_what_each_salesperson_sold_of_each_product(shop, agent):
    best = agent(SUMMARY, group_by=["salesperson", "product"], **MARCH)["groups"][0]
    assert (best["salesperson"]["name"], best["product"]["name"]) == (
        "Sam Seller",
        "Quokka Fitting",
    )
    assert best["amount_untaxed"] == analysis(shop, shop.company, ("user_id", "=", shop.seller))


def test_the_other_company_has_its_own_totals_in_its_own_currency(shop, northern):
    reply = northern(SUMMARY, **MARCH)
    assert (reply["currency"], reply["company"]["name"]) == ("EUR", "North")
    assert reply["total"]["amount_untaxed"] == analysis(shop, shop.north) == 210


def test_a_preview_has_the_forms_prices_and_stores_nothing(shop, agent):
    before = order_count(shop)
    request = quotation(shop.wombat, (shop.chair, 10), (shop.fitting, 2))
    assert figures(agent("odoo_preview_sale_order", **request)["order"]) == shop.forms["break"]
    assert order_count(shop) == before


def test_ten_chairs_get_the_quantity_break_in_the_keys_company(shop, agent):
    order = draft(agent, shop.wombat, (shop.chair, 10), (shop.fitting, 2))["order"]
    assert_drafted(shop, order, "break", shop.company)
    assert (order["lines"][0]["price_unit"], order["currency"]) == (80, "USD")


def test_a_price_that_includes_tax_is_not_taxed_again(shop, agent):
    order = draft(agent, shop.wombat, (shop.lamp, 3))["order"]
    assert_drafted(shop, order, "included", shop.company)
    assert order["amount_total"] == 165


def test_an_export_customer_pays_in_euros_without_tax(shop, agent):
    order = draft(agent, shop.numbat, (shop.lamp, 3), (shop.ochre_desk, 1))["order"]
    assert_drafted(shop, order, "export", shop.company)
    assert (order["currency"], order["amount_tax"]) == ("EUR", 0)


def test_the_other_company_drafts_its_own_product(shop, northern):
    reply = draft(northern, shop.wombat, (shop.sledge, 2))
    assert_drafted(shop, reply["order"], "north", shop.north)


def test_the_other_companys_product_and_order_are_not_found(shop, agent):
    before = order_count(shop)
    with pytest.raises(Refused, match=r"not_found.*line 3"):
        draft(agent, shop.wombat, (shop.chair, 1), (shop.lamp, 1), (shop.sledge, 1))
    with pytest.raises(Refused, match="not_found"):
        agent("odoo_get_sale_order", order_id=shop.northern)
    assert order_count(shop) == before


def test_a_draft_warns_of_the_customer_a_duplicate_and_short_stock(shop, spanish):
    first, second = (draft(spanish, shop.slow, (shop.chair, 8)) for _ in range(2))
    warnings = {warning["code"]: warning for warning in second["warnings"]}
    assert warnings["customer_warning"]["message"] == "Pays late"
    assert warnings["likely_duplicate"]["order_id"] == first["order"]["id"]
    assert (warnings["short_stock"]["warehouse"], warnings["short_stock"]["free"]) == ("EAST", 7)


def test_a_line_is_added_until_the_order_reaches_the_limit(shop, agent):
    order_id = draft(agent, shop.wombat, (shop.chair, 10))["order"]["id"]
    line = {"order_id": order_id, "product_id": shop.fitting, "quantity": 2}
    assert_drafted(shop, agent(ADD, **line, idempotency_key="1")["order"], "break", shop.company)
    beyond = agent(ADD, **line | {"quantity": 810}, idempotency_key="2")
    assert beyond["proposal"]["beyond_limits"] == ["max_amount"]
    assert len(shop.odoo.admin.read("sale.order", order_id, "order_line")) == 2


@pytest.mark.slow
def test_a_runaway_discount_waits_for_a_person_who_then_finds_the_draft(shop, spanish, browser):
    before = order_count(shop)
    proposal = draft(spanish, shop.wombat, (shop.chair, 2, 95))["proposal"]
    assert order_count(shop) == before

    page = browser.sign_in(shop.odoo, "seller", "seller-password")
    page.goto(proposal["url"])
    expect(page.locator(".o_agent_review")).to_contain_text("less 95%")
    expect(page.locator(".o_agent_review")).to_contain_text("12.10")
    page.click("button[name=approve]")
    expect(page.locator(".o_notification")).to_contain_text("Approved and applied.")

    order_id = int(shop.odoo.admin.read("agent.proposal", proposal["proposal_id"], "written"))
    order = spanish("odoo_get_sale_order", order_id=order_id)["order"]
    assert_drafted(shop, order, "discount", shop.company)
    page.goto(order["url"])
    expect(page.locator(".o_form_view [name=agent_name]")).to_have_text("es")

    page.goto(f"{shop.odoo.url}/odoo/action-sale.action_quotations")
    page.click(".o_facet_remove")
    page.click(".o_searchview_dropdown_toggler")
    page.get_by_text("Drafted by an Agent").click()
    drafted = shop.odoo.admin("sale.order", "search_count", [("agent_name", "!=", False)])
    expect(page.locator(".o_pager_limit")).to_have_text(str(drafted))
    assert 0 < drafted < order_count(shop)
