"""What release 1.1 adds to that work: roles, lists, actions, purchases, sign-in and a pack."""

import json
from typing import Any

from harness.clients import Json
from harness.released_work import AGENTS, DAYS, LINE, OPERATOR_GROUPS, ORDER, PARTNER, Work
from harness.sign_in import Flow, register

LEAD, TASK, TICKET = "crm.lead", "project.task", "desk.ticket"
PURCHASE, PURCHASE_LINE = "purchase.order", "purchase.order.line"
CLERK = {
    "mode": "read-write",
    "ticket_queue": "Repairs",
    "tools": ["desk_open_ticket", "desk_rename_ticket", "erp_describe", "erp_proposal_status"],
}
# Every field that any of an agent's tools could show.
SHOWN = """
import json
found = {}
for agent in env["agent.agent"].search([]):
    models = found[agent.name] = {}
    for grant in agent._compile().all_grants:
        models.setdefault(grant.model, []).extend(grant.read)
print(json.dumps(found))
"""


class RoleWork(Work):
    agents = {**AGENTS, "clerk": CLERK}
    presets = (
        *("analyst", "steward", "sales", "buyer"),
        *("receivables", "warehouse", "crm", "projects"),
    )
    kinds = (
        *Work.kinds,
        *("list", "revision", "reference", "rfq", "rfq revision"),
        *("move", "won", "lost", "task", "done", "signed in"),
    )
    groups = (
        *OPERATOR_GROUPS,
        *("purchase.group_purchase_user", "account.group_account_invoice"),
        *("stock.group_stock_user", "project.group_project_user"),
    )

    def open_shop(self) -> None:
        super().open_shop()
        self.vendor = self.contact("Heirloom Vendor")
        offer = {"partner_id": self.vendor, "price": 22}
        self.admin("product.product", "write", [self.product], {"seller_ids": [(0, 0, offer)]})
        self.purchase = self.admin(PURCHASE, "create", self.purchase_of(self.vendor))
        self.admin(PURCHASE, "button_confirm", [self.purchase])
        line = (0, 0, {"product_id": self.product, "quantity": 1})
        invoice = {"move_type": "out_invoice", "partner_id": self.customer}
        self.invoice = self.admin("account.move", "create", {**invoice, "invoice_line_ids": [line]})
        self.admin("account.move", "action_post", [self.invoice])
        self.project = self.admin("project.project", "create", {"name": "Heirloom Works"})

    def purchase_of(self, vendor: int) -> Json:
        line = {"product_id": self.product, "product_qty": 4}
        return {"partner_id": vendor, "order_line": [(0, 0, line)]}

    def connect_presets(self) -> None:
        super().connect_presets()
        self.change_agent("role-buyer", purchase_max_quantity=50)
        self.change_agent("role-sales", sign_in_group_ids=[self.admin.ref("base.group_user")])
        self.sign_in()

    def sign_in(self) -> None:
        """A public client, one with a secret, and one that has signed out again."""
        self.admin("ir.config_parameter", "set_param", "web.base.url", self.site.url)
        connections = self.facts["connections"] = {}
        methods = {"public": "none", "secret": "client_secret_post", "ended": "none"}
        for name, method in methods.items():
            client = register(self.site, client_name=name, token_endpoint_auth_method=method).json()
            own = {key: client[key] for key in ("client_id", "client_secret") if key in client}
            flow = Flow(self.site, self.operator, client["client_id"])
            tokens = flow.exchange(flow.code(), **own).raise_for_status().json()
            connections[name] = {"client": own, "tokens": tokens}
            self.facts["keys"][name] = tokens["access_token"]
        flow.post("revoke", token=tokens["refresh_token"]).raise_for_status()
        # An access token lasts an hour, and this database is kept for days.
        later = "UPDATE agent_oauth_token SET expires_at = expires_at + make_interval(days => %s)"
        self.site.sql(f"{later} WHERE kind = 'access'", [DAYS])
        self.admin("ir.config_parameter", "set_param", "web.base.url", "https://odoo.invalid")

    def propose_each_kind(self, state: str) -> None:
        super().propose_each_kind(state)
        self.propose_on_contacts(state)
        self.propose_on_documents(state)
        self.propose_actions(state)
        self.write_at_once(state)

    def propose(self, label: str, key: str, tool: str, /, **arguments: Any) -> int:
        reply = self.write(label, key, tool, **arguments)
        return int(reply.get("proposal", reply)["proposal_id"])

    def propose_on_contacts(self, state: str) -> None:
        firm, person = f"Firm {state}", f"Person {state}"
        new = {"op": "create", "model": PARTNER}
        moved = {"id": self.contact(f"Mover {state}"), "values": {"street": "9 Dock Street"}}
        changes = [
            {**new, "ref": "firm", "values": {"name": firm, "is_company": True}},
            {**new, "values": {"name": person, "parent_id": {"ref": "firm"}}},
            {"op": "write", "model": PARTNER, **moved},
        ]
        label = f"{state} list"
        filed = self.propose(label, "role-steward", "erp_propose_changes", changes=changes)
        self.note(label, filed, person, PARTNER, name=person, **{"parent_id.name": firm})

        self.propose_write(f"{state} signed in", "public")

    def propose_on_documents(self, state: str) -> None:
        line = (0, 0, {"product_id": self.product, "product_uom_qty": 3})
        values = {"partner_id": self.contact(f"Buyer {state}"), "order_line": [line]}
        label, order = f"{state} revision", self.admin(ORDER, "create", values)
        change = {"order_id": order, "change": [{"product": "Heirloom Crate", "quantity": 7}]}
        filed = self.propose(label, "role-sales", "odoo_update_sale_order_draft", **change)
        self.note(label, filed, "Heirloom Crate", LINE, order_id=order, product_uom_qty=7)

        label, order = f"{state} reference", self.admin(ORDER, "create", values)
        self.admin(ORDER, "action_confirm", [order])
        change = {"model": ORDER, "ids": [order], "values": {"client_order_ref": "PO-LATE"}}
        filed = self.propose(label, "role-sales", "erp_propose_write", **change)
        self.note(label, filed, "PO-LATE", ORDER, id=order, client_order_ref="PO-LATE")

        label, vendor = f"{state} rfq", self.contact(f"Supplier {state}")
        request = {"vendor_id": vendor, "lines": [{"product_id": self.product, "quantity": 60}]}
        filed = self.propose(label, "role-buyer", "odoo_create_rfq_draft", **request)
        self.note(label, filed, "Heirloom Crate", PURCHASE_LINE, partner_id=vendor, product_qty=60)

        label = f"{state} rfq revision"
        order = self.admin(PURCHASE, "create", self.purchase_of(self.vendor))
        change = {"order_id": order, "change": [{"product": "Heirloom Crate", "quantity": 9}]}
        filed = self.propose(label, "role-buyer", "odoo_update_rfq_draft", **change)
        self.note(label, filed, "Heirloom Crate", PURCHASE_LINE, order_id=order, product_qty=9)

    def propose_actions(self, state: str) -> None:
        steps: Json = {
            "move": ({"arguments": {"stage": "Qualified"}}, {"stage_id.name": "Qualified"}),
            "won": ({}, {"probability": 100}),
            "lost": ({}, {"active": False}),
        }
        for action, (given, effect) in steps.items():
            label, name = f"{state} {action}", f"Venture {action} {state}"
            deal = self.admin(LEAD, "create", {"name": name, "type": "opportunity"})
            step = {"model": LEAD, "id": deal, "action": action, **given}
            filed = self.propose(label, "role-crm", "erp_propose_action", **step)
            self.note(label, filed, name, LEAD, id=deal, **effect)

        label, name = f"{state} task", f"Paint {state}"
        new = {"model": TASK, "values": json.dumps({"name": name, "project_id": self.project})}
        filed = self.propose(label, "role-projects", "erp_propose_create", **new)
        self.note(label, filed, name, TASK, name=name)

        label, name = f"{state} done", f"Sweep {state}"
        task = self.admin(TASK, "create", {"name": name, "project_id": self.project})
        step = {"model": TASK, "id": task, "action": "done"}
        filed = self.propose(label, "role-projects", "erp_propose_action", **step)
        self.note(label, filed, name, TASK, id=task, state="1_done")

        reply = self.write(f"{state} ticket", "clerk", "desk_open_ticket", name="Untitled")
        renaming = {"ticket_id": reply["ticket"]["id"], "name": f"Leak {state}"}
        filed = self.client("clerk").call("desk_rename_ticket", **renaming, idempotency_key=state)
        self.facts.setdefault("renamings", {})[state] = {**renaming, "id": filed["proposal_id"]}
        if state == "applied":
            self.approver.approve(filed["proposal_id"])

    def write_at_once(self, state: str) -> None:
        about = {"model": PARTNER, "id": self.contact(f"Talker {state}")}
        self.write(f"{state} note", "role-sales", "odoo_log_note", **about, text="She called")
        reminder = {**about, "summary": "Call back", "due": "2040-01-01"}
        self.write(f"{state} activity", "role-sales", "odoo_schedule_activity", **reminder)
        self.write(f"{state} lead", "role-crm", "odoo_create_lead", name=f"Pier lighting {state}")
        request = {"vendor_id": self.vendor, "lines": [{"product_id": self.product, "quantity": 5}]}
        self.write(f"{state} direct rfq", "role-buyer", "odoo_create_rfq_draft", **request)

    def delete_an_agent(self) -> None:
        """Release 1.1 keeps an agent that has made proposals."""

    def note_reach(self) -> None:
        super().note_reach()
        self.facts["shown"] = json.loads(self.site.shell(SHOWN))

    def samples(self) -> dict[str, tuple[str, str, Json]]:
        return {
            **super().samples(),
            "role order": ("role-sales", "odoo_get_sale_order", {"order_id": self.order}),
            "role contact": ("role-sales", "odoo_search_partner", {"query": "Heirloom Customer"}),
            "connection": ("secret", "odoo_search_partner", {"query": "Heirloom Customer"}),
            "ended connection": ("ended", "odoo_search_partner", {"query": "Heirloom Customer"}),
            "purchase": ("role-buyer", "odoo_get_purchase_order", {"order_id": self.purchase}),
            "offers": ("role-buyer", "odoo_vendor_prices", {"product_id": self.product}),
            "deals": ("role-crm", "odoo_search_lead", {"query": "Heirloom Deal"}),
            "no orders": ("role-crm", "odoo_get_sale_order", {"order_id": self.order}),
            "no invoice": ("role-warehouse", "odoo_get_invoice", {"invoice_id": self.invoice}),
        }
