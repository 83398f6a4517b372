"""The demo's order intake: from a customer's email to a quotation and an approved reply."""

import csv
import shutil
from collections.abc import Callable, Iterator

from demo.day import new_key
from harness.clients import McpClient

CUSTOMER = "Demo Wholesale"


def intake(agent: McpClient, approve: Callable[[int], object]) -> Iterator[str]:
    yield f"The order desk enters the order that {CUSTOMER} has emailed, in three calls."
    mail = agent.call("odoo_read_messages", model="res.partner", name=CUSTOMER)
    file = mail["attachments"][0]
    text = agent.call("odoo_read_attachment", attachment_id=file["id"])["text"]
    lines = [
        {"customer_code": code, "quantity": float(quantity), "expected_price": float(price)}
        for code, quantity, price in list(csv.reader(text.splitlines()))[1:]
    ]
    request = {"customer": CUSTOMER, "client_order_ref": file["name"].removesuffix(".csv")}
    request |= {"lines": lines, "attachment_ids": [file["id"]], **new_key()}
    reply = agent.call("odoo_create_sale_order_draft", **request)
    order = reply["order"]
    yield f"{order['name']} for {order['client_order_ref']}, {len(order['lines'])} lines"
    differing = [one["message"] for one in reply["warnings"] if one["code"] == "price_differs"]
    yield from differing

    answer = {
        "model": "sale.order",
        "id": order["id"],
        "subject": f"Your order {order['client_order_ref']}",
        "text": "\n".join(["Thank you for your order. Please check these prices:", *differing]),
        "pdf": bool(shutil.which("wkhtmltopdf")),  # Odoo prints with it.
    }
    proposal = agent.call("odoo_propose_message", messages=[answer], **new_key())
    yield f"It proposes a reply, which is {proposal['status']}."
    approve(proposal["proposal_id"])
    state = agent.call("odoo_get_sale_order", order_id=order["id"])["order"]["state"]
    yield f"The demo approves it as the salesperson. The quotation is now {state}: {order['url']}"
