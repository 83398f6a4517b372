"""Play a short day's work through the real bridge, and say what to try next.

The calls are scripted: no language model takes part. The argument is the path of demo.json.
"""

import json
import secrets
import sys
from pathlib import Path
from types import SimpleNamespace

from demo.day import DAY
from demo.intake import intake
from harness.clients import Json, McpClient, Refused
from harness.web_session import WebSession

AGENT = "sales-assistant"
CUSTOMER = "Azure Interior"
PRODUCT = "Large Cabinet"


def show(title: str, *lines: str) -> None:
    print(f"\n{title}", *(f"    {line}" for line in lines), sep="\n", flush=True)


def find_customer(agent: McpClient) -> Json:
    found = agent.call("odoo_search_partner", query=CUSTOMER)["partners"]
    customer: Json = next(partner for partner in found if partner["name"] == CUSTOMER)
    show(
        "1. The agent finds a customer. Contact details are masked.",
        f"{customer['name']}, email {customer['email']}, phone {customer['phone']}",
    )
    return customer


def check_stock(agent: McpClient) -> Json:
    product: Json = agent.call("odoo_search_product", query=PRODUCT)["products"][0]
    figures = "{warehouse}: {on_hand:g} on hand, {free:g} free, {forecast:g} forecast"
    show(
        f"2. It checks the stock of {product['name']}.", *map(figures.format_map, product["stock"])
    )
    return product


def draft_twice(agent: McpClient, customer: Json, product: Json) -> Json:
    request = {
        "customer_id": customer["id"],
        "lines": [{"product_id": product["id"], "quantity": 2}],
        "idempotency_key": f"demo-{secrets.token_hex(8)}",
    }
    order: Json = agent.call("odoo_create_sale_order_draft", **request)["order"]
    show(
        "3. It drafts a quotation for two. Odoo sets the prices and taxes.",
        f"{order['name']} ({order['state']}), {order['amount_total']:,.2f} {order['currency']}",
        order["url"],
    )
    again = agent.call("odoo_create_sale_order_draft", **request)
    if again["order"]["id"] != order["id"]:
        sys.exit(f"The repeated call made a second order, {again['order']['name']}.")
    show(
        "4. It repeats that call, as after a lost reply, and gets the same quotation.",
        f"{again['order']['name']}, replayed: {json.dumps(again['replayed'])}",
    )
    return order


def try_to_confirm(agent: McpClient, order: Json) -> None:
    confirm = {"model": "sale.order", "ids": [order["id"]], "values": {"state": "sale"}}
    try:
        agent.call("erp_propose_write", **confirm)
    except Refused as refusal:
        show("5. It tries to confirm the quotation, and is refused.", str(refusal))
    else:
        sys.exit("The attempt to confirm the quotation was not refused.")


def propose_phone(agent: McpClient, customer: Json) -> Json:
    proposal = agent.call(
        "erp_propose_write",
        model="res.partner",
        ids=[customer["id"]],
        values={"phone": f"+1 870-555-01{secrets.randbelow(100):02}"},
        reason="The customer gave a new phone number with the order.",
    )
    phone = proposal["diff"][0]["changes"]["phone"]
    show(
        "6. It proposes a new phone number. Nothing changes until a person approves.",
        f"{phone['from']} -> {phone['to']}, {proposal['status']}",
    )
    return proposal


def say_what_next(demo: Json, proposal: Json) -> None:
    env = {"ODOO_URL": demo["url"], "ODOO_DB": demo["db"], "ODOO_API_KEY": demo["keys"][AGENT]}
    client = {"mcpServers": {"odoo": {"command": demo["bridge"], "env": env}}}
    login = "{login} / {password}".format_map
    show("To connect your own MCP client:", *json.dumps(client, indent=2).splitlines())
    show(
        f"Odoo {demo['odoo_version']} is running at {demo['url']} ({login(demo['admin'])}).",
        "./dev admin verify-audit    checks the record of all these calls",
        "./dev stop                  stops Odoo and keeps the data",
    )
    show(
        f"Your turn: sign in as {login(demo['approver'])} and approve the change.", proposal["url"]
    )


def play(demo: Json) -> None:
    with McpClient(demo["bridge"], demo["url"], demo["db"], demo["keys"][AGENT]) as agent:
        customer = find_customer(agent)
        order = draft_twice(agent, customer, check_stock(agent))
        try_to_confirm(agent, order)
        proposal = propose_phone(agent, customer)
    with McpClient(demo["bridge"], demo["url"], demo["db"], demo["keys"]["back-office"]) as agent:
        for number, job in enumerate(DAY, 7):
            title, *lines = job(agent)
            show(f"{number}. {title}", *lines)
    salesperson = WebSession(SimpleNamespace(**demo), **demo["approver"])  # type: ignore[arg-type]
    with McpClient(demo["bridge"], demo["url"], demo["db"], demo["keys"]["order-desk"]) as agent:
        title, *lines = intake(agent, salesperson.approve)
        show(f"{7 + len(DAY)}. {title}", *lines)
    say_what_next(demo, proposal)


if __name__ == "__main__":
    try:
        play(json.loads(Path(sys.argv[1]).read_text()))
    except Refused as refusal:
        sys.exit(f"\nThe demo stopped at a refusal. {refusal}\n`./dev demo --reset` starts afresh.")
