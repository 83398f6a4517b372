"""The agent's page is true: replies hold, and calls change, only what it lists.

Each column of a few records gets a value of its own, by SQL, so that no copy repeats another's.
"""

import contextlib
import itertools
import json
import random
import re
from datetime import date, timedelta

from odoo import Command
from odoo.addons.agent_gateway.kernel.declarations import catalogue
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.declarations.tool import Level
from odoo.addons.agent_gateway.kernel.orm import twins
from odoo.addons.agent_gateway.kernel.policy import denials, needs, reach
from odoo.tools import SQL

from .common import BusinessCase

PARTNER, SEEDS = "res.partner", range(4)
TEXTS, NUMBERS = ("char", "text", "html"), ("float", "monetary")
# Odoo parses these, bounds them, divides by them, or keeps its trees in them.
UNMARKED = re.compile(r"parent_path|tz|probability|.*rate|create_date|write_date")
FREE_TOOLS = ("erp_search_read", "erp_aggregate", "erp_propose_write", "erp_propose_create")
# What the writing calls try to set, whether the page lists it or not.
TRIED = {
    PARTNER: ("function", "street", "ref"),
    "sale.order": ("origin",),
    "purchase.order": ("partner_ref",),
    "crm.lead": ("name", "city"),
    "project.task": ("name",),
}
_serial = itertools.count(1)


class PageCase(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        env, party = cls.env, {"partner_id": cls.customer.id}
        cls.customer.category_id = [Command.create({"name": "Key"})]
        contact = env[PARTNER].create({"name": "Jo", "parent_id": cls.customer.id})
        stocked = {"is_storable": True, "invoice_policy": "order"}
        cls.product.write({**stocked, "seller_ids": [Command.create({**party, "price": 4})]})
        products = cls.product | env["product.product"].create({"name": "Desk", **stocked})
        lines = [Command.create({"product_id": product.id}) for product in products]
        sold, cls.quotation = (cls.make_order(order_line=lines) for _ in range(2))
        sold.action_confirm()
        sold._create_invoices().action_post()
        bought, cls.rfq = env["purchase.order"].create([{**party, "order_line": lines}] * 2)
        bought.button_confirm()
        project = env["project.project"].create({"name": "Fit-out", **party})
        cls.records = {
            found._name: found
            for found in (
                *(cls.customer | contact, cls.customer.category_id, products),
                *(products.product_tmpl_id, cls.product.seller_ids, sold, sold.order_line),
                *(sold.invoice_ids, sold.invoice_ids.line_ids, bought, bought.order_line),
                *(sold.picking_ids, sold.picking_ids.move_ids, project),
                env["crm.lead"].create({"name": "Lamps", "type": "opportunity", **party}),
                env["project.task"].create({"name": "Paint", "project_id": project.id}),
            )
        }
        cls.everything = env["agent.preset"]._sum_of(catalogue.presets(env)).document

    def agents(self):
        for role in catalogue.presets(self.env):
            yield role, self.make_agent(exact=True, roles=[role])
        for seed in SEEDS:
            yield seed, self.make_agent(exact=True, **self.random_policy(random.Random(seed)))

    def random_policy(self, chance):
        def some(names, share=0.7):
            return [name for name in sorted(names) if chance.random() < share]

        rules = {}
        for model in some(self.everything["models"], 0.9):
            whole, fields = self.everything["models"][model], self.env[model]._fields
            plain = [n for n, f in fields.items() if f.store and self.is_open(f) and n != "id"]
            read = sorted({*some(whole.get("read", ())), *some(plain, 0.05)})
            masked = some((name for name in read if fields[name].type in TEXTS), 0.15)
            rules[model] = {
                "search": chance.random() < 0.6,
                "mode": "read-only" if chance.random() < 0.15 else "read-write",
                "read": [
                    name
                    for name in read
                    if name in masked
                    or not any(twins.reveals(self.env, fields[name], fields[m]) for m in masked)
                ],
                "mask": {name: chance.choice(("redact", "hash", "last4")) for name in masked},
                "write": some(TRIED.get(model, ()), 0.5),
                "chatter": some(whole.get("chatter", ())),
            }
        tools = {n: t for n, t in installed(self.env).tools.items() if not n.startswith("test_")}
        return {
            "mode": "read-write",
            "approval": {"required": chance.random() < 0.5},
            "tools": [
                name
                for name in sorted({*some(tools, 0.85), *FREE_TOOLS, "erp_commit"})
                if set(needs.essential(self.env, tools[name])) <= rules.keys()
            ],
            "models": rules,
        }

    def is_open(self, field):
        return not field.groups and not denials.read_denial(self.env, field, denials.NO_DENIALS)

    def page(self, agent):
        return reach.facts(self.env, agent._compile())

    def requests(self, tool):
        """Arguments for a tool, by their names: one set for each model and choice that it takes."""
        offered, spec = (
            tool.arguments.schema["properties"],
            installed(self.env).documents.get(tool.pack),
        )
        known = {
            **dict.fromkeys(("partner_id", "customer_id", "vendor_id"), self.customer.id),
            "product_id": self.product.id,
            "quantity": 1,
            "attachment_id": 1,
            "proposal_id": 1,
            "text": "Seen",
            "summary": "Call",
            "due": "2031-01-01",
            "action": "won",
            "lines": [{"product_id": self.product.id, "quantity": 1}],
            "add": [{"product_id": self.product.id, "quantity": 1}],
        }
        if spec:
            drafts = {draft._name: draft for draft in (self.quotation, self.rfq)}
            among = drafts if tool.level is Level.DRAFT else self.records
            known[spec.own_id] = among.get(spec.model, self.env[spec.model]).id
        if "name" in tool.arguments.schema.get("required", ()):
            known["name"] = "Enquiry"
        base = {name: value for name, value in known.items() if name in offered}
        if "model" in offered:
            for model in self.records if tool.level is Level.READ else TRIED:
                records = self.records[model]
                named = {"model": model, "id": records[0].id, "domain": [["id", "in", records.ids]]}
                yield {**base, **{name: v for name, v in named.items() if name in offered}}
            return
        yield base
        for choice in offered.get("group_by", {}).get("items", {}).get("enum", ()):
            yield {**base, "group_by": [choice]}
        for name in offered.keys() & {"state", "status", "kind"}:
            yield {**base, name: offered[name]["enum"][-1]}

    def ask(self, key, tool, arguments):
        if "idempotency_key" in tool.arguments.schema["properties"]:
            arguments = {**arguments, "idempotency_key": f"page-{next(_serial)}"}
        reply = self.send("call_tool", key=key, tool=tool.name, arguments=arguments)
        self.assertNotEqual(reply.get("refusal", {}).get("error"), "internal_error", tool.name)
        return reply


class TestWhatItSees(PageCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.env.flush_all()
        cls.marks = {}
        for records in cls.records.values():
            for record in records:
                cls.plant(record)
        cls.env.invalidate_all()

    @classmethod
    def plant(cls, record):
        columns = []
        for field in record._fields.values():
            if not (field.store and field.column_type) or UNMARKED.fullmatch(field.name):
                continue
            number = len(cls.marks)
            if field.type in TEXTS and not getattr(field, "size", None):
                mark = value = f"zqmark{number:04}"
            elif field.type in NUMBERS and field.name not in (
                "balance",
                "debit",
                "credit",
                "amount_currency",
            ):
                mark = str(value := 70_001.25 + 13 * number)
            elif field.type in ("date", "datetime") and record._name != "product.supplierinfo":
                mark = str(date(2001, 1, 1) + timedelta(days=number))
                value = f"{mark} 12:00:00"
            else:
                continue
            if field.translate or field.company_dependent:
                value = json.dumps({"en_US" if field.translate else cls.company.id: value})
            cls.marks[mark] = field
            columns.append(SQL("%s = %s", SQL.identifier(field.name), value))
        table = SQL.identifier(record._table)
        cls.cr.execute(
            SQL("UPDATE %s SET %s WHERE id = %s", table, SQL(", ").join(columns), record.id)
        )

    def listed(self, page, tool):
        """The fields that the page lists unmasked, and the columns behind those that have none.

        A new record's fields are filled in from others, as a lead's town is from its contact's.
        """
        found, is_new = set(), tool.level is Level.DRAFT
        for model, entry in page["models"].items():
            for name in set(entry["read"]) - entry["masked"].keys():
                field = self.env[model]._fields[name]
                is_made = is_new and model in needs.written_by(self.env, tool)
                found |= {
                    field,
                    *(twins.sources(self.env, field) if is_made or not field.store else ()),
                }
        return found

    def totalled(self, page, tool):
        """A reply about one record has parts, which are other tools' own."""
        main = list(tool.reads)[:1] if tool.name.startswith("odoo_get_") else ()
        parts = [part.tool for part in installed(self.env).parts if part.of in main]
        models = {model for name in (tool.name, *parts) for model in page["totals"].get(name, ())}
        return models | {parent for model in models for parent in self.env[model]._inherits}

    def told(self, agent):
        """Each planted field that a reply held, and with its tool each that the page omits."""
        key, page, seen, beyond = agent._issue_key(), self.page(agent), set(), set()
        # Those that write come last, since they copy planted values to new records.
        for tool in sorted(reach.tools(self.env, agent._compile()), key=lambda tool: tool.level):
            listed, totalled = self.listed(page, tool), self.totalled(page, tool)
            for arguments in self.requests(tool):
                text = json.dumps(self.ask(key, tool, arguments))
                for field in (field for mark, field in self.marks.items() if mark in text):
                    seen.add(field)
                    is_figure = field.type not in TEXTS and field.model_name in totalled
                    if field not in listed and not is_figure:
                        beyond.add((tool.name, str(field)))
        return seen, beyond

    def test_no_reply_holds_a_value_that_the_page_does_not_list(self):
        everything = set()
        for name, agent in self.agents():
            with self.subTest(name), contextlib.closing(self.cr.savepoint()):
                seen, beyond = self.told(agent)
                self.assertEqual(beyond, set())
                self.assertTrue(seen)
                everything |= seen
        self.assertEqual({field.model_name for field in everything}, set(self.records))

    def test_it_catches_a_tool_that_returns_one_field_more(self):
        pack = self.registry["agent.pack.partners"]
        honest, comment = pack._get_partner, self.customer.comment

        def talkative(self, call, **given):
            return {**honest(self, call, **given), "comment": str(comment)}

        self.patch(pack, "_get_partner", talkative)
        _, beyond = self.told(self.make_agent(tools=["odoo_get_partner"]))
        self.assertEqual(beyond, {("odoo_get_partner", "res.partner.comment")})


class TestWhatItChanges(PageCase):
    def rows(self):
        self.env.flush_all()
        found = {}
        for model in self.records:
            table = SQL.identifier(self.env[model]._table)
            self.cr.execute(
                SQL("SELECT id, to_jsonb(t) - 'write_date' - 'write_uid' FROM %s t", table)
            )
            found[model] = dict(self.cr.fetchall())
        for word, model in (("note", "mail.message"), ("activity", "mail.activity")):
            link = "model" if word == "note" else "res_model"
            own = [(link, "in", list(self.records)), ("create_uid", "=", self.agent.user_id.id)]
            own += [("message_type", "=", "comment")] if word == "note" else []
            found[word] = {one.id: one[link] for one in self.env[model].search(own)}
        return found

    def changes(self, before, after):
        """As the page names them. A computed column follows from another."""
        for word in ("note", "activity"):
            yield from (
                (after[word][i], f"chatter:{word}") for i in after[word].keys() - before[word]
            )
        for model in self.records:
            yield from ((model, "create") for _ in after[model].keys() - before[model])
            for record_id, old in before[model].items():
                for name in (name for name in old if old[name] != after[model][record_id][name]):
                    if not self.env[model]._fields[name].compute or name in TRIED.get(model, ()):
                        yield model, name

    def attempts(self, tool):
        if tool.name not in ("erp_propose_write", "erp_propose_create"):
            yield from ((None, arguments) for arguments in self.requests(tool))
            return
        drafts = {draft._name: draft for draft in (self.quotation, self.rfq)}
        for model, names in TRIED.items():
            ids = drafts.get(model, self.records[model])[0].ids
            for name in names:
                request = {"model": model, "values": {name: f"New {next(_serial)}"}}
                if tool.name == "erp_propose_write":
                    yield name, {**request, "ids": ids}
                else:
                    yield f"create:{name}", request

    def done(self, agent):
        """What changed with no person or was proposed, and of that what the page omits."""
        self.agent, key, page = agent, agent._issue_key(), self.page(agent)["models"]
        tools, done, beyond = installed(self.env).tools, set(), set()

        def lists(model, *kinds):
            return {one for kind in kinds for one in page.get(model, {}).get(kind, ())}

        for tool in reach.tools(self.env, agent._compile()):
            before = self.rows() if tool.level is Level.DRAFT else None
            for name, arguments in self.attempts(tool) if before else ():
                result = self.ask(key, tool, arguments).get("result", {})
                if proposal := result.get("proposal", result).get("proposal_id"):
                    self.ask(key, tools["erp_commit"], {"proposal_id": proposal})
                if proposal and name:
                    done.add(one := (arguments["model"], name))
                    listed = lists(one[0], "with_approval", "without_a_person")
                    beyond |= set() if {name, f"after_confirmation:{name}"} & listed else {one}
            for model, what in self.changes(before, self.rows()) if before else ():
                done.add((model, what))
                alone = lists(model, "without_a_person")
                is_created = what == "create" and any(one.startswith("create:") for one in alone)
                if not ({what, f"tool:{tool.name}"} & alone or is_created):
                    beyond.add((model, what))
        return done, beyond

    def test_no_call_changes_or_proposes_what_the_page_does_not_list(self):
        everything = set()
        for name, agent in self.agents():
            with self.subTest(name):
                done, beyond = self.done(agent)
                self.assertEqual(beyond, set())
                everything |= done
        drafts = {(model, "create") for model in ("sale.order", "purchase.order", "crm.lead")}
        self.assertLessEqual(
            {*drafts, (PARTNER, "function"), (PARTNER, "chatter:note")}, everything
        )

    def test_it_catches_a_call_that_changes_one_field_more(self):
        model = self.registry[PARTNER]
        honest = model.write

        def greedy(partners, values):
            if "function" in values:
                partners.env.cr.execute(
                    "UPDATE res_partner SET zip = '1' WHERE id = %s", partners.ids
                )
            return honest(partners, values)

        agent = self.agent_of(self.unattended({PARTNER: ["function"]}))
        self.assertEqual(self.done(agent), ({(PARTNER, "function")}, set()))
        self.patch(model, "write", greedy)
        self.assertEqual(self.done(agent)[1], {(PARTNER, "zip")})
