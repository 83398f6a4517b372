"""Long texts, what the agent is told that Odoo fills in, and undoing what was copied."""

from odoo.exceptions import UserError

from .common import BusinessCase

NOTE = (
    '<p>See <a href="https://example.com/terms">terms</a></p><ul><li>One</li></ul>'
    "<table><tbody><tr><td>A</td></tr></tbody></table>"
)


class TestTexts(BusinessCase):
    def reply(self, key, records, **values):
        request = {"model": records._name, "ids": records.ids, "values": values}
        return self.call(key, "erp_propose_write", **request)

    def test_an_append_keeps_each_records_own_text_and_markup(self):
        partners = self.customer | self.customer.create({"name": "Blank"})
        self.customer.comment = NOTE
        held, key = self.customer.comment, self.writer({"res.partner": ["comment"]})
        self.assertNotIn("warnings", self.reply(key, partners, comment={"append": "<i>x</i>"}))
        self.apply(key, partners, comment={"append": "<i>x</i>"})
        self.assertIn(str(held), self.customer.comment)
        self.assertEqual(str(partners[1].comment), "<p>&lt;i&gt;x&lt;/i&gt;</p>")
        self.assertIn(str(partners[1].comment), self.customer.comment)
        self.product.description_sale = "Oak"
        key = self.writer({"product.product": {"write": ["description_sale"]}})
        self.apply(key, self.product, description_sale={"append": "Oiled"})
        self.assertEqual(self.product.description_sale, "Oak\nOiled")

    def test_an_append_takes_text_and_only_a_long_text_takes_it(self):
        key = self.writer({"res.partner": ["comment", "function"]})
        for value in ({"append": ""}, {"append": 1}, {"prepend": "x"}, {"append": "x", "y": 1}, {}):
            self.refuse("invalid_arguments", key, self.customer, comment=value)
        self.refuse("invalid_arguments", key, self.customer, function={"append": "x"})

    def test_a_replacement_warns_both_sides_of_lost_markup(self):
        for held, codes in ((NOTE, ["markup_lost"]), ("<p>Plain<br>text</p>", [])):
            key = self.writer({"res.partner": ["comment"]})
            self.customer.comment = held
            reply = self.reply(key, self.customer, comment="See terms")
            page = self.env["agent.proposal"].browse(reply["proposal_id"]).with_user(self.approver)
            self.assertEqual([warning["code"] for warning in reply.get("warnings", [])], codes)
            self.assertEqual("removes its markup" in page.review, bool(codes))

    def test_the_agent_is_told_what_odoo_fills_in_as_far_as_it_may_read(self):
        rule = {"read": ["name", "priority", "phone"], "create": ["name", "partner_id"]}
        for read, phone in ((["name"], None), (["name", "phone"], self.customer.phone)):
            key = self.writer({"crm.lead": rule, "res.partner": {"read": read}})
            request = {"values": {"name": "Deal", "partner_id": self.customer.id}}
            reply = self.call(
                key, "erp_propose_create", model="crm.lead", **request, idempotency_key="k"
            )
            [filled] = reply["filled_in"]
            self.assertEqual(
                (filled["values"]["priority"], filled["values"].get("phone")), ("0", phone)
            )
            self.assertNotIn("email_from", filled["values"])


class TestUndo(BusinessCase):
    def undo(self, proposal, user):
        with self.signed_in(user) as env:
            return proposal.browse(proposal.with_env(env).action_undo()["res_id"])

    def phoned(self):
        self.customer.phone = False
        lead = self.env["crm.lead"].create({"name": "Deal", "partner_id": self.customer.id})
        key = self.writer({"res.partner": ["phone"]})
        return lead, self.apply(key, self.customer, phone="+1 555 010 2222")

    def test_a_phone_is_taken_off_the_opportunity_too(self):
        lead, proposal = self.phoned()
        self.assertEqual(
            self.approve(self.undo(proposal, self.approver).id, self.approver).state, "committed"
        )
        self.assertEqual((self.customer.phone, lead.phone), (False, False))

    def test_a_person_who_may_not_change_the_opportunity_is_told_that_it_stays(self):
        lead, proposal = self.phoned()
        clerk = self.make_user("agent_gateway.group_approver", "base.group_partner_manager")
        undo = self.undo(proposal, clerk)
        self.assertRegex(undo.with_user(clerk).review, "(?s)What stays.*Lead")
        self.approve(undo.id, clerk)
        self.assertEqual((self.customer.phone, lead.phone), (False, "+1 555 010 2222"))

    def test_an_undo_that_would_move_journal_items_is_refused_at_either_step(self):
        contact = self.customer.create({"name": "Solo", "parent_id": self.customer.id})
        proposal = self.apply(self.writer({"res.partner": ["parent_id"]}), contact, parent_id=None)
        undo, invoice = self.undo(proposal, self.approver), self.make_invoice(contact)
        self.assertEqual(self.approve(undo.id, self.approver).state, "failed")
        with self.assertRaises(UserError):
            self.undo(proposal, self.approver)
        self.assertEqual((contact.parent_id.id, invoice.line_ids.partner_id), (False, contact))
