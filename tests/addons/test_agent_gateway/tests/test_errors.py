"""What an agent is told never depends on a value that it may not see."""

import json
import random

from odoo import Command
from odoo.exceptions import AccessError

from .common import BusinessCase


class TestErrors(BusinessCase):
    def reply(self, key, records, values):
        arguments = {"model": records._name, "ids": records.ids, "values": values}
        reply = self.send("call_tool", key=key, tool="erp_propose_write", arguments=arguments)
        for name in ("call_id", "proposal_id", "digest", "url", "expires_at"):
            next(iter(reply.values())).pop(name, None)
        for warning in reply.get("result", {}).get("warnings", ()):
            warning.pop("proposal_ids", None)
        return reply

    def test_a_repeated_input_gives_the_same_reply_whatever_the_hidden_price(self):
        products = self.product | self.product.create({"name": "Desk"})
        key, replies = self.writer({"product.product": ["barcode"]}), []
        for price in (437, 12):
            products.list_price = price
            replies.append(self.reply(key, products, {"barcode": "436x437x438"}))
        self.assertEqual(*replies)
        self.assertIn("already assigned", replies[0]["refusal"]["message"])
        self.assertNotIn("43", replies[0]["refusal"]["message"])

    def test_an_overlap_names_no_employee_and_an_administrator_reads_the_whole_sentence(self):
        kind = self.env.ref("hr_holidays.holiday_status_unpaid", False) or self.env.ref(
            "hr_holidays.leave_type_unpaid"
        )
        employee = self.env["hr.employee"].create({"name": "Quentin Hidden"})
        common = {"employee_id": employee.id, "holiday_status_id": kind.id}
        _first, second = self.env["hr.leave"].create(
            [
                {**common, "request_date_from": day, "request_date_to": day}
                for day in ("2031-03-10", "2031-03-12")
            ]
        )
        key = self.unattended(
            {"hr.leave": ["request_date_from"]}, "hr_holidays.group_hr_holidays_manager"
        )
        request = {
            "model": "hr.leave",
            "ids": second.ids,
            "values": {"request_date_from": "2031-03-10"},
        }
        body = self.refusal("business_rule", key, "erp_propose_write", **request)
        self.assertIn("overlaps", body["message"])
        self.assertNotIn("Quentin", body["message"])
        entry = self.entries(self.agent_of(key), call_id=body["call_id"], event="outcome")
        self.assertIn(
            "Quentin Hidden", entry.with_user(self.env.ref("base.user_admin")).explanation
        )
        with self.assertRaises(AccessError):
            entry.with_user(self.make_user("agent_gateway.group_admin")).read(["explanation"])

    def test_an_automations_fixed_wording_reaches_the_agent_and_its_values_do_not(self):
        key = self.unattended({"res.partner": ["function"]})
        proposal = self.propose(key, self.customer, function="x")
        code = "raise UserError('Max 500 per order, and %s has %d' % (record.email, 7))"
        self.automate("res.partner", code)
        body = self.refusal("business_rule", key, "erp_commit", proposal_id=proposal.id)
        for message in (
            body["message"],
            self.refuse("business_rule", key, self.customer, function="y"),
        ):
            self.assertRegex(message, "^Max 500 per order, and …")
            self.assertNotIn("example.com", message + proposal.failure)

    def test_the_wording_is_in_the_agents_language(self):
        self.customer.child_ids = [Command.create({"name": "Kid"})]
        key = self.writer({"res.partner": ["parent_id"]}, lang="es_ES")
        message = self.refuse(
            "business_rule", key, self.customer, parent_id=self.customer.child_ids.id
        )
        self.assertRegex(message, "^No (se )?puede|[Rr]ecursi[óv]")

    def test_a_value_that_odoo_cannot_parse_is_a_refusal(self):
        key = self.writer({"res.partner": ["website"]})
        for value in ("http://[bad", "http://a]b"):
            self.assertIn(
                "cannot take", self.refuse("business_rule", key, self.customer, website=value)
            )

    def test_changing_only_hidden_values_never_changes_a_proposal_or_its_error(self):
        other = self.product.create({"name": "Hidden Desk", "barcode": "taken"})
        lead = self.env["crm.lead"].create({"name": "Deal"})
        rules = {
            "res.partner": {
                "read": ["name", "phone", "function"],
                "write": ["phone", "function", "ref", "comment", "website", "parent_id"],
                "mask": {"phone": "last4"},
            },
            "product.product": {"write": ["barcode"], "domain": [["id", "=", self.product.id]]},
            "crm.lead": {"read": ["email_from", "phone", "name"], "write": ["partner_id"]},
        }
        texts = ["taken", "R-1", "R-2", "+1 555 010 1111", "437", "http://[", "Old note", None]
        choices = [
            *((self.customer, name, texts) for name in ("phone", "function", "ref", "website")),
            (self.customer, "comment", [*texts, {"append": "More"}]),
            (self.customer, "parent_id", self.customer.ids),
            (self.product, "barcode", texts),
            (lead, "partner_id", self.customer.ids),
        ]
        rng, worlds = random.Random(12), []
        calls = [(r, {name: rng.choice(values)}) for r, name, values in choices * 5]
        for number, phone in enumerate(("+1 555 010 1111", "+44 20 7946 1111"), 1):
            hidden = {"ref": f"R-{number}", "email": f"{number}@example.com", "phone": phone}
            self.customer.write(
                {**hidden, "comment": ["<ul><li>Old note</li></ul>", False][number - 1]}
            )
            other.write({"name": f"Hidden {number}", "list_price": 436 + number})
            key = self.writer(rules)
            worlds.append([self.reply(key, *call) for call in calls])
        for call, *replies in zip(calls, *worlds, strict=True):
            self.assertEqual(*replies, call)
        kinds = [next(iter(reply)) for reply in worlds[0]]
        self.assertGreater(min(kinds.count("result"), kinds.count("refusal")), 5)
        self.assertNotIn("internal_error", json.dumps(worlds))
