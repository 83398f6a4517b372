"""The demo's day across the other roles: one question each, as a person would ask it."""

import secrets
from collections.abc import Iterator

from harness.clients import Json, McpClient


def receivables(agent: McpClient) -> Iterator[str]:
    yield "Receivables asks who owes us."
    owed = agent.call("odoo_receivables", limit=2)
    for row in owed["customers"]:
        yield f"{row['name']}: {row['due']:,.2f} {owed['currency']}, {row['overdue']:,.2f} overdue"


def warehouse(agent: McpClient) -> Iterator[str]:
    yield "The warehouse asks what is late to ship, and what is short."
    for row in agent.call("odoo_search_transfer", direction="outgoing", late=True, limit=2)[
        "transfers"
    ]:
        yield f"{row['name']}, planned for {row['scheduled_date'][:10]}"
    for row in agent.call("odoo_stock_outlook", short_only=True, limit=2)["products"]:
        yield f"{row['name']}: {row['shortfall']:g} short"


def buyer(agent: McpClient) -> Iterator[str]:
    yield "A buyer asks who is cheapest for 20 cabinets, and gets a draft request to send."
    line = {"product": "Large Cabinet", "quantity": 20}
    best = agent.call("odoo_vendor_prices", **line)["offers"][0]
    request = {"vendor_id": best["vendor"]["id"], "lines": [line], **new_key()}
    order = agent.call("odoo_create_rfq_draft", **request)["order"]
    yield "{name} to {vendor[name]}, {amount_untaxed:,.2f} {currency}".format_map(order)


def crm(agent: McpClient) -> Iterator[str]:
    yield "A rep enters a lead, and asks for the pipeline."
    lead = agent.call(
        "odoo_create_lead", name="Lamps for a hotel", expected_revenue=4000, **new_key()
    )
    yield f"{lead['lead']['name']}, in {lead['lead']['stage']['name']}"
    for row in agent.call("odoo_pipeline")["stages"]:
        yield f"{row['stage']['name']}: {row['count']} deals, {row['expected_revenue']:,.0f}"


def projects(agent: McpClient) -> Iterator[str]:
    yield "A project lead asks how many tasks each project has."
    question = {"model": "project.task", "group_by": ["project_id"], "order": "count desc"}
    for row in agent.call("erp_aggregate", **question, limit=2)["groups"]:
        yield f"{row['project_id']['name']}: {row['count']}"


def new_key() -> Json:
    return {"idempotency_key": f"demo-{secrets.token_hex(8)}"}


DAY = (receivables, warehouse, buyer, crm, projects)
