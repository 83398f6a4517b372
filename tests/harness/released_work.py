"""What people and agents do under release 1.0, and the notes that the upgrade test compares with.

This drives the released addons, so it keeps their names for models, buttons and tools.
"""

import base64
import json
import re
from pathlib import Path
from typing import Any

from harness import released_reach
from harness.clients import Gateway, Json
from harness.sign_in import RESOURCE
from harness.site import Site
from harness.web_session import WebSession

PARTNER, ORDER, LINE = "res.partner", "sale.order", "sale.order.line"
TOWN = "Oldtown"
UNDELIVERED = "left in the outbox by a crash"
ORPHANS = """
    SELECT count(*) FROM mail_activity
     WHERE res_model = 'agent.proposal' AND res_id NOT IN (SELECT id FROM agent_proposal)
"""
APPROVER_GROUPS = (
    "agent_gateway.group_approver",
    "base.group_partner_manager",
    "sales_team.group_sale_salesman_all_leads",
)
STEWARD = {
    "mode": "read-write",
    "approvers": ["approver"],
    "models": {
        PARTNER: {
            "domain": [["city", "=", TOWN]],
            "read": ["name", "city", "function", "email", "phone"],
            "write": ["function", "phone"],
            "create": ["name", "city"],
            "mask": {"email": "email", "phone": "last4"},
        }
    },
}
AGENTS: Json = {
    "steward": STEWARD,
    "committer": {**STEWARD, "approval": {"apply": "on_commit"}},
    "hasty": {**STEWARD, "approval": {"ttl_seconds": 1}},
    "analyst": {
        "max_records": 3,
        "models": {
            ORDER: {
                "read": ["name", "state", "client_order_ref", "amount_total", "currency_id"],
                "mask": {"client_order_ref": "hash"},
            }
        },
    },
    "seller": {
        "mode": "read-write",
        "timezone": "Europe/Madrid",
        "warehouses": ["WH"],
        "limits": {"max_discount": 10, "max_amount": 5000, "max_quantity": 100},
        "tools": [
            *("odoo_search_partner", "odoo_search_product", "odoo_search_sale_order"),
            *("odoo_get_sale_order", "odoo_sales_summary", "odoo_preview_sale_order"),
            *("odoo_create_sale_order_draft", "odoo_add_order_line"),
            *("erp_describe", "erp_proposal_status"),
        ],
    },
    "stockist": {
        "tools": ["odoo_search_product", "erp_describe"],
        "deny": {"fields": ["product.product.list_price"]},
    },
    "prospector": {"tools": ["crm_search_opportunity", "erp_describe"]},
    "planner": {
        "mode": "read-write",
        "models": {"project.project": {"read": ["name"], "write": ["name", "privacy_visibility"]}},
    },
}
OPERATOR_GROUPS = APPROVER_GROUPS[1:]
DAYS = 30


def client(site: Site, secret: str) -> Gateway:
    """For a key, or for an access token, which holds at one bridge only."""
    gateway = site.gateway(secret)
    if secret.startswith("oagt_"):
        gateway.envelope["resource"] = RESOURCE
    return gateway


class Work:
    agents = AGENTS
    """Those that a policy file makes."""
    presets: tuple[str, ...] = ("analyst", "sales-assistant", "contact-steward")
    """Each makes an agent that is named as in `role-analyst`."""
    kinds: tuple[str, ...] = ("write", "create", "quotation", "line", "undo")
    """Of each there is a waiting proposal and an applied one."""
    groups = OPERATOR_GROUPS

    def __init__(self, site: Site) -> None:
        self.site, self.admin = site, site.admin
        self.facts: Json = {"keys": {}, "people": {}, "proposals": {}, "writes": {}}

    @classmethod
    def agent_names(cls) -> list[str]:
        return [*cls.agents, *(f"role-{preset}" for preset in cls.presets)]

    def fill(self, export: Path) -> Json:
        """Work in a database that has the released addons, and export its audit."""
        self.open_shop()
        self.hire()
        self.connect_presets()
        for state in ("waiting", "applied"):
            self.propose_each_kind(state)
        for kind in self.kinds:
            self.approve(f"applied {kind}")
        self.propose_special_cases()
        self.delete_an_agent()
        self.note_replays()
        self.note_reach()
        self.note_exports(export)
        return self.facts

    def open_shop(self) -> None:
        # Replies hold links, which must not depend on the port of the day.
        self.admin("ir.config_parameter", "set_param", "web.base.url", "https://odoo.invalid")
        self.admin("ir.config_parameter", "set_param", "web.base.url.freeze", "True")
        crate = {"name": "Heirloom Crate", "list_price": 40, "is_storable": True}
        self.product = self.facts["product"] = self.admin("product.product", "create", crate)
        self.admin("stock.warehouse", "create", {"name": "Far", "code": "FAR"})
        for code, quantity in (("WH", 700), ("FAR", 11)):
            [found] = self.admin("stock.warehouse", "search_read", [("code", "=", code)])
            place = {"product_id": self.product, "location_id": found["lot_stock_id"][0]}
            self.admin("stock.quant", "create", {**place, "quantity": quantity})
        self.customer = self.contact("Heirloom Customer")
        self.outsider = self.contact("Heirloom Outsider", city="Elsewhere")
        line = (0, 0, {"product_id": self.product, "product_uom_qty": 3})
        order = {"partner_id": self.customer, "client_order_ref": "PO-1", "order_line": [line]}
        self.order = self.admin(ORDER, "create", order)
        self.admin(ORDER, "action_confirm", [self.order])
        lead = {"name": "Heirloom Deal", "type": "opportunity", "email_from": "deal@example.com"}
        self.admin("crm.lead", "create", {**lead, "probability": 30})

    def hire(self) -> None:
        approving = (APPROVER_GROUPS[0], *self.groups)
        people = {
            "approver": self.site.make_user(approving, login="approver"),
            "bystander": self.site.make_user(approving, login="bystander"),
            "operator": self.site.make_user(self.groups, login="operator", name="Olga Operator"),
        }
        self.operator = people["operator"]
        self.facts["people"] = {login: user.password for login, user in people.items()}
        self.approver = WebSession(self.site, "approver", people["approver"].password)
        hired = {**self.agents, "leaver": STEWARD}
        policy = {"version": 1, "approval": {"ttl_seconds": DAYS * 86400}, "agents": hired}
        file = base64.b64encode(json.dumps(policy).encode()).decode()
        wizard = self.admin("agent.policy.import", "create", {"file": file})
        self.admin("agent.policy.import", "action_import", [wizard])
        special = {"seller": {"operator_id": people["operator"].id}, "analyst": {"days": 13}}
        for agent in self.agents:
            self.facts["keys"][agent] = self.issue_key(agent, **special.get(agent, {}))
        self.facts["keys"]["revoked"] = self.issue_key("steward")

    def connect_presets(self) -> None:
        """As an administrator does, in Connect an Agent."""
        offered = self.admin("agent.connect", "fields_get", ["preset"])["preset"]["selection"]
        assert {name for name, _label in offered} == set(self.presets)
        for preset in self.presets:
            name = f"role-{preset}"
            values = {"preset": preset, "name": name, "operator_id": self.operator.id}
            wizard = self.admin("agent.connect", "create", values)
            action = self.admin("agent.connect", "action_connect", [wizard])
            self.facts["keys"][name] = action["context"]["default_key"]
            self.change_agent(name, approval_ttl_seconds=DAYS * 86400)

    def change_agent(self, name: str, **values: Any) -> None:
        agent = self.admin("agent.agent", "search", [("name", "=", name)])
        self.admin("agent.agent", "write", agent, values)

    def propose_each_kind(self, state: str) -> None:
        """Each has records of its own, so that no decision makes another proposal stale."""
        self.propose_write(f"{state} write", "steward")

        name = f"Newcomer {state}"
        values = json.dumps({"name": name, "city": TOWN})
        reply = self.write(f"{state} create", "steward", "erp_propose_create", values=values)
        self.note(f"{state} create", reply["proposal_id"], name, PARTNER, name=name)

        customer = self.contact(f"Bargainer {state}")
        reply = self.draft(f"{state} quotation", customer, discount=25)
        proposal = reply["proposal"]["proposal_id"]
        effect = {"order_partner_id": customer, "discount": 25}
        self.note(f"{state} quotation", proposal, "Heirloom Crate", LINE, **effect)

        order = self.draft(f"{state} draft", self.contact(f"Regular {state}"))["order"]["id"]
        line = {"order_id": order, "product_id": self.product, "quantity": 1}
        self.write(f"{state} direct line", "seller", "odoo_add_order_line", **line)
        reply = self.write(f"{state} line", "seller", "odoo_add_order_line", **line, discount=30)
        proposal = reply["proposal"]["proposal_id"]
        self.note(f"{state} line", proposal, "Heirloom Crate", LINE, order_id=order, discount=30)

        contact = self.propose_write(f"write before {state} undo", "steward")
        undo = self.approver.undo(self.approve(f"write before {state} undo"))
        self.note(f"{state} undo", undo, "Clerk", PARTNER, id=contact, function="Clerk")

    def propose_special_cases(self) -> None:
        self.propose_write("uncommitted", "committer")
        self.approve("uncommitted")
        self.propose_write("to undo", "steward")
        self.approve("to undo")
        self.propose_write("overdue", "hasty")
        self.propose_write("revoked", "revoked")
        prefix = self.facts["keys"]["revoked"][:12]
        [key] = self.admin("agent.key", "search", [("prefix", "=", prefix)])
        WebSession(self.site, "admin", "admin").click("agent.key", key, "action_revoke")
        del self.facts["writes"]["overdue"], self.facts["writes"]["revoked"]

        self.propose_write("rejected", "steward")
        self.approver.reject(self.facts["proposals"]["rejected"]["id"], "Not her job")
        self.propose_write("withdrawn", "steward")
        taken_back = {"proposal_id": self.facts["proposals"]["withdrawn"]["id"]}
        self.client("steward").call("erp_withdraw_proposal", **taken_back)

    def delete_an_agent(self) -> None:
        """Release 1.0 allowed that with proposals waiting, and left their activities behind."""
        self.facts["keys"]["leaver"] = self.issue_key("leaver")
        self.propose_write("erased", "leaver")
        leaver = self.admin("agent.agent", "search", [("name", "=", "leaver")])
        self.admin("agent.agent", "unlink", leaver)
        del self.facts["keys"]["leaver"], self.facts["writes"]["erased"]
        del self.facts["proposals"]["erased"]
        [(self.facts["orphans"],)] = self.site.sql(ORPHANS)

    def note_replays(self) -> None:
        for write in self.facts["writes"].values():
            write["reply"] = self.answer(**write)
        states = dict(self.site.sql("SELECT id, state FROM agent_proposal"))
        for proposal in self.facts["proposals"].values():
            proposal["state"] = states[proposal["id"]]

    def note_reach(self) -> None:
        self.facts["reach"] = {
            agent: {
                "tools": released_reach.tools(self.client(agent)),
                "queries": released_reach.queries(self.client(agent)),
                "rights": released_reach.rights(self.site, agent),
                "described": self.answer(agent, "erp_describe", {}),
            }
            for agent in self.agent_names()
        }
        self.facts["samples"] = {
            name: {"key": key, "tool": tool, "arguments": arguments}
            | {"reply": self.answer(key, tool, arguments)}
            for name, (key, tool, arguments) in self.samples().items()
        }

    def samples(self) -> dict[str, tuple[str, str, Json]]:
        """Calls whose answers no later approval or draft changes."""

        def read(model: str, *term: Any) -> Json:
            return {"model": model, "domain": json.dumps([term])}

        crate, own = {"query": "Heirloom Crate"}, {"customer_id": self.customer}
        lines = [{"product_id": self.product, "quantity": 200, "discount": 11}]
        renaming = {"model": PARTNER, "ids": [self.customer], "values": '{"name":"Other"}'}
        search, orders = "erp_search_read", read(ORDER, "id", "=", self.order)
        return {
            "masks": ("steward", search, read(PARTNER, "id", "=", self.customer)),
            "domain": ("steward", search, read(PARTNER, "id", "=", self.outsider)),
            "masked filter": ("steward", search, read(PARTNER, "phone", "like", "1")),
            "other model": ("steward", search, orders),
            "other field": ("steward", "erp_propose_write", renaming),
            "other tool": ("steward", "odoo_search_product", crate),
            "field types": ("steward", "erp_describe", {"model": PARTNER}),
            "hash": ("analyst", search, orders),
            "page cap": ("analyst", search, {"model": ORDER, "fields": ["name"], "limit": 50}),
            "total": ("analyst", "erp_aggregate", {**orders, "measures": ["amount_total:sum"]}),
            "read only": ("analyst", "erp_propose_write", renaming),
            "default masks": ("seller", "odoo_search_partner", {"query": "Heirloom Customer"}),
            "one warehouse": ("seller", "odoo_search_product", crate),
            "other warehouse": ("seller", "odoo_search_product", {**crate, "warehouse": "FAR"}),
            "orders": ("seller", "odoo_search_sale_order", own),
            "order": ("seller", "odoo_get_sale_order", {"order_id": self.order}),
            "summary": ("seller", "odoo_sales_summary", own),
            "limits": ("seller", "odoo_preview_sale_order", {**own, "lines": lines}),
            "all warehouses": ("stockist", "odoo_search_product", crate),
            "example": ("prospector", "crm_search_opportunity", {"query": "Heirloom Deal"}),
        }

    def note_exports(self, export: Path) -> None:
        agents = self.admin("agent.agent", "search", [])
        self.admin("agent.agent", "action_export_policy", agents)
        [saved] = self.admin("agent.policy.export", "search_read", [], ["file"])
        self.facts["agents"] = [row["name"] for row in self.admin("agent.agent", "read", agents)]
        self.facts["policy"] = base64.b64decode(saved["file"]).decode()
        done = self.site.cli("export-audit", export)
        assert done.returncode == 0, done.stdout + done.stderr
        printed = dict(re.findall(r"^(Head|Public key): +(\w+)$", done.stdout, re.MULTILINE))
        self.facts.update(head=printed["Head"], public_key=printed["Public key"])
        self.facts["audit_versions"] = sorted(
            {json.loads(line)["version"] for line in export.read_text().splitlines()}
        )
        entry = {"event": "key", "status": "ok", "actor": "admin", "summary": UNDELIVERED}
        self.site.sql("INSERT INTO agent_audit_outbox (facts) VALUES (%s)", [json.dumps(entry)])

    def contact(self, name: str, city: str = TOWN) -> int:
        private = {"email": "private@example.com", "phone": "+1 555 010 2001"}
        values = {"name": name, "city": city, "function": "Clerk", **private}
        return int(self.admin(PARTNER, "create", values))

    def issue_key(self, agent: str, **values: int) -> str:
        [agent_id] = self.admin("agent.agent", "search", [("name", "=", agent)])
        wizard = self.admin("agent.key.issue", "create", {"agent_id": agent_id, **values})
        action = self.admin("agent.key.issue", "action_issue", [wizard])
        return str(action["context"]["default_key"])

    def client(self, key: str) -> Gateway:
        return client(self.site, self.facts["keys"][key])

    def answer(self, key: str, tool: str, arguments: Json) -> Json:
        return released_reach.answer(self.client(key), tool, arguments)

    def write(self, label: str, key: str, tool: str, /, **arguments: Any) -> Json:
        """Call a tool that leaves a receipt, and note how to repeat the call."""
        arguments["idempotency_key"] = label
        if tool in ("erp_propose_write", "erp_propose_create"):
            arguments.setdefault("model", PARTNER)
        self.facts["writes"][label] = {"key": key, "tool": tool, "arguments": arguments}
        return self.client(key).call(tool, **arguments)

    def draft(self, label: str, customer: int, **line: int) -> Json:
        lines = [{"product_id": self.product, "quantity": 2, **line}]
        request = {"customer_id": customer, "lines": lines, "note": "By phone"}
        return self.write(label, "seller", "odoo_create_sale_order_draft", **request)

    def propose_write(self, label: str, key: str) -> int:
        contact = self.contact(f"Contact for {label}")
        values = {"function": "Buyer", "phone": "+1 555 010 3002"}
        request = {"ids": [contact], "values": json.dumps(values), "reason": "She moved desks"}
        reply = self.write(label, key, "erp_propose_write", **request)
        self.note(label, reply["proposal_id"], "Buyer", PARTNER, id=contact, **values)
        return contact

    def note(self, label: str, proposal: int, shown: str, model: str, /, **effect: Any) -> None:
        """`shown` is on the approver's page. Once applied, one record of `model` has `effect`."""
        domain = [(name, "=", value) for name, value in effect.items()]
        noted = {"id": proposal, "shown": shown, "model": model, "effect": domain}
        self.facts["proposals"][label] = noted

    def approve(self, label: str) -> int:
        proposal: int = self.facts["proposals"][label]["id"]
        notice = self.approver.approve(proposal)["params"]
        assert notice["type"] == "success", notice
        return proposal
