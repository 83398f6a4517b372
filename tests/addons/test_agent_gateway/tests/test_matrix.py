"""Every guard against every way to write.

The ways come from the catalogue, and their arguments from the names in their schemas. So a new tool
joins by itself, or fails here for want of a sample value.
"""

import contextlib
import itertools
import socket
from collections.abc import Callable
from typing import NamedTuple
from unittest.mock import patch

from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.declarations.tool import Level
from odoo.addons.agent_gateway.kernel.executor import hooks, trace
from odoo.addons.agent_gateway.models.base import Base
from odoo.exceptions import UserError
from odoo.tests import tagged

from .common import MANAGER, BusinessCase

_serial = itertools.count(1)
# These change a proposal and nothing else, or apply what another tool has proposed.
NO_WAYS = {"erp_commit", "erp_withdraw_proposal"}
ACTIVITY = "mail.activity"
LEFTOVERS = (
    *("sale.order", "sale.order.line", "purchase.order", "purchase.order.line", "crm.lead"),
    *("res.partner", "stock.picking", "mail.mail", "agent.touch", "ir.attachment"),
)


class Way(NamedTuple):
    name: str
    start: Callable[[], str]
    """Runs it as far as the point at which it writes. Returns written, waiting or refused."""
    is_approved: bool = False
    is_agents: bool = True


@tagged("slow")
class TestMatrix(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.operator = cls.make_user(*MANAGER[1:])
        cls.lead = cls.env["crm.lead"].create({"name": "Deal", "type": "opportunity"})
        cls.bystander = cls.make_order()
        cls.bystanders_contact = cls.customer.create({"name": "Bystander"})
        cls.tools = [t for t in installed(cls.env).tools.values() if t.level is Level.DRAFT]
        cls.key = cls.make_key(
            mode="read-write",
            operator=cls.operator,
            approval={"required": False},
            tools=[tool.name for tool in cls.tools],
            models={
                "res.partner": {
                    "read": ["name", "function"],
                    "write": ["function"],
                    "create": ["name", "function"],
                    "chatter": ["note", "activity", "attachments", "attach", "message"],
                },
                "crm.lead": {"read": ["name", "stage_id"], "actions": ["won"]},
            },
        )
        cls.agent = cls.agent_of(cls.key)

    def arguments(self, tool):
        number, spec = next(_serial), installed(self.env).documents.get(tool.pack)
        line = {"product_id": self.product.id, "quantity": 1}
        on_lead = "action" in tool.arguments.schema["properties"]
        values = {"function": f"Job {number}"}
        step = {"op": "write", "model": "res.partner", "id": self.customer.id, "values": values}
        samples = {
            **line,
            "customer_id": self.customer.id,
            "vendor_id": self.customer.id,
            "model": "crm.lead" if on_lead else "res.partner",
            "ids": self.customer.ids,
            "id": (self.lead if on_lead else self.customer).id,
            "action": "won",
            "lines": [line],
            "add": [line],
            "changes": [step],
            "text": "Rang",
            "summary": "Ring",
            "due": "2099-01-01",
            "values": {**values, "name": "New"} if tool.needs == ("create",) else values,
            "idempotency_key": f"matrix-{number}",
        }
        schema, place = tool.arguments.schema, {"model": "res.partner", "id": self.customer.id}
        samples["messages"] = [{**place, "subject": "Hello", "text": "Hi"}]
        if "attachment_id" in schema["properties"]:
            on = {"res_model": "res.partner", "res_id": self.bystanders_contact.id}
            samples["attachment_id"] = self.env["ir.attachment"].create({"name": "a", **on}).id
        if "activity_ids" in schema["properties"]:
            todo = self.customer.activity_schedule(user_id=self.operator.id)
            samples["activity_ids"] = todo.ids
        if "name" in schema.get("required", ()):
            samples["name"] = f"Lead {number}"
        if spec and spec.own_id in schema["properties"]:
            draft = self.call(
                self.key, spec.draft.name, **self.arguments(self.tool(spec.draft.name))
            )
            samples[spec.own_id] = draft[spec.key]["id"]
        self.assertLessEqual(set(schema.get("required", ())), set(samples), tool.name)
        return {name: samples[name] for name in schema["properties"] if name in samples}

    def tool(self, name):
        return installed(self.env).tools[name]

    def unattended_way(self, tool):
        arguments = self.arguments(tool)
        if tool.needs == ("chatter.message",):  # It has no way but a person's click.
            filed = self.call(self.key, tool.name, **arguments)["proposal_id"]
            return self.clicked_way(tool.name, self.env["agent.proposal"].browse(filed))

        def start():
            reply = self.send("call_tool", key=self.key, tool=tool.name, arguments=arguments)
            proposal = reply.get("result", {}).get("proposal", reply.get("result", {}))
            if proposal.get("approval_required"):
                return "waiting"
            if "proposal_id" in proposal:
                commit = {"proposal_id": proposal["proposal_id"]}
                reply = self.send("call_tool", key=self.key, tool="erp_commit", arguments=commit)
            self.refusal_body = reply.get("refusal")
            return "written" if "result" in reply else "refused"

        return Way(tool.name, start)

    def clicked_way(self, name, proposal, **more):
        def start():
            with contextlib.suppress(UserError):
                self.approve(proposal.id, self.approver)
            return "written" if proposal.state == "committed" else "refused"

        return Way(name, start, is_approved=True, **more)

    def approved_way(self):
        return self.clicked_way(
            "approve", self.propose(self.key, self.customer, function="Approved")
        )

    def undo_way(self):
        done = self.apply(self.key, self.customer, function="To be undone")
        with self.signed_in(self.approver) as env:
            undo_id = done.with_env(env).action_undo()["res_id"]
        return self.clicked_way("undo", done.browse(undo_id), is_agents=False)

    def each_way(self):
        """Each is prepared, tried and rolled back by itself."""
        tools = (tool for tool in self.tools if tool.name not in NO_WAYS)
        makers = [lambda tool=tool: self.unattended_way(tool) for tool in tools]
        for make in (*makers, self.approved_way, self.undo_way):
            savepoint = self.cr.savepoint()
            way = make()
            yield way
            savepoint.close(rollback=True)
            self.env.invalidate_all()

    def state(self):
        self.env.invalidate_all()
        counts = [self.env[model].search_count([]) for model in LEFTOVERS]
        todos = self.customer.activity_ids
        chatter = (self.customer.message_ids, todos, todos.mapped("date_deadline"))
        return counts, chatter, self.customer.function, self.lead.stage_id, self.bystander.state

    @contextlib.contextmanager
    def besides(self, effect):
        """Have business code do something more, once in each run of any change."""
        done, create, write = [], Base._create, Base.write

        def once(records):
            if (running := trace.current()) and not any(running is one for one in done):
                done.append(running)
                effect(records.sudo().env)

        def creating(records, values):
            once(records)
            return create(records, values)

        def writing(records, values):
            once(records)
            return write(records, values)

        with patch.object(Base, "_create", creating), patch.object(Base, "write", writing):
            yield

    def assert_each_way(self, guard, *, unattended, approved, of_persons=None):
        for way in self.each_way():
            expected = approved if way.is_approved else unattended
            expected = expected if way.is_agents else of_persons or expected
            with self.subTest(way.name):
                before, number = self.state(), self.next_numbers()
                with guard():
                    outcome = way.start()
                self.assertIn(outcome, expected.split(), getattr(self, "refusal_body", None))
                self.assertEqual(self.state() == before, outcome != "written")
                if outcome != "written" and not way.is_approved:
                    self.assertEqual(self.next_numbers(), number)

    def next_numbers(self):
        codes = [("code", "in", ("sale.order", "purchase.order"))]
        return self.env["ir.sequence"].search(codes).mapped("number_next_actual")

    def test_with_no_guard_in_the_way_each_one_writes(self):
        self.assert_each_way(contextlib.nullcontext, unattended="written", approved="written")

    def test_level_2(self):
        def confirm(env):
            self.bystander.with_env(env).action_confirm()

        self.assert_each_way(
            lambda: self.besides(confirm), unattended="refused", approved="refused"
        )

    def test_a_message_to_an_outsider(self):
        def mail(env):
            env["mail.mail"].create({"email_to": "a@example.com"}).send()

        self.assert_each_way(lambda: self.besides(mail), unattended="waiting", approved="refused")

    def test_work_that_would_run_after_the_commit(self):
        def queue(env):
            env.cr.postcommit.add(lambda: None)

        self.assert_each_way(lambda: self.besides(queue), unattended="waiting", approved="refused")

    def test_the_network(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(0)

            def connect(_env):
                with contextlib.suppress(OSError):
                    socket.create_connection(listener.getsockname()).close()

            self.assert_each_way(
                lambda: self.besides(connect),
                unattended="waiting",
                approved="refused",
                of_persons="written",
            )
            listener.accept()[0].close()  # The person's own undo.
            self.assertRaises(BlockingIOError, listener.accept)

    def test_a_figure_on_a_model_without_a_profile(self):
        gadget = self.env["test.gadget"].create({})

        def reprice(env):
            gadget.with_env(env).x_studio_sale_price = 5

        self.assert_each_way(
            lambda: self.besides(reprice),
            unattended="waiting",
            approved="refused",
            of_persons="written",
        )

    def test_the_days_quota_of_writes(self):
        @contextlib.contextmanager
        def spent():
            slot = {"agent_ref": self.agent.id, "day": self.cr.now().date()}
            ledger = self.env["agent.write.ledger"]._gateway_sudo()
            ledger.create({**slot, "slot": self.agent.writes_per_day})
            yield

        self.assert_each_way(spent, unattended="refused", approved="refused", of_persons="written")

    def test_the_operators_rights(self):
        @contextlib.contextmanager
        def reading_only():
            for model in ("res.partner", "crm.lead", "sale.order", "purchase.order", ACTIVITY):
                self.env["ir.rule"].create(
                    {
                        "model_id": self.env["ir.model"]._get_id(model),
                        "domain_force": f"[(0, '=', 1)] if user.id == {self.operator.id} else []",
                        "perm_read": False,
                    }
                )
            # Posting on a record can be open to all who read it.
            with patch.object(type(self.customer), "_mail_post_access", "write"):
                yield
            self.addCleanup(self.registry.clear_cache)

        for way in self.each_way():
            with self.subTest(way.name):
                before = self.state()
                with reading_only():
                    self.assertEqual(way.start(), "refused" if way.is_agents else "written")
                self.assertEqual(self.state() == before, way.is_agents)
            self.env["ir.rule"].search([("domain_force", "like", "if user.id ==")]).unlink()

    def test_a_hook_that_is_missing_from_this_odoo(self):
        def renamed():
            return patch.object(hooks, "_OF_EVERY_MODEL", ("write", "_write_all_at_once"))

        self.assert_each_way(renamed, unattended="refused", approved="refused")
