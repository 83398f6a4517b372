"""An email goes to a record's own customer or vendor, as the approver saw it."""

import json

from odoo import Command

from .common import BusinessCase

TOOL = "odoo_propose_message"


class TestEmails(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        groups = ("sales_team.group_sale_salesman_all_leads", "account.group_account_invoice")
        cls.clerk = cls.make_user(*groups, "purchase.group_purchase_user")
        cls.key = cls.role_key(
            "sales",
            "buyer",
            "receivables",
            operator=cls.clerk,
            tried=False,
            approval={"required": False, "by": "operator_first"},
        )
        cls.order = cls.make_order()
        cls.stranger = cls.customer.create({"name": "Stranger", "email": "s@example.com"})

    def message(self, record, **more):
        return {"model": record._name, "id": record.id, "subject": "Hello", "text": "Hi", **more}

    def propose_mail(self, *messages):
        reply = self.call(self.key, TOOL, messages=messages, idempotency_key=str(messages)[-190:])
        self.assertNotIn("example.com", json.dumps(reply))
        return self.env["agent.proposal"].browse(reply["proposal_id"])

    def mails(self, *records):
        own = [("model", "=", records[0]._name), ("res_id", "in", [one.id for one in records])]
        return self.env["mail.mail"].search([*own, ("subject", "=like", "Hello%")], order="id")

    def test_a_quotation_goes_to_its_customer_alone_and_then_counts_as_sent(self):
        self.order.message_subscribe(self.stranger.ids)
        text = "Dear <b>Kim</b>,\n{{ object.name }} <script>x</script>"
        proposal = self.propose_mail(
            self.message(self.order, subject="Hello\r\nBcc: x", text=text, pdf=True)
        )
        self.assert_waits(self.key, proposal, "a@example.com", "&lt;b&gt;Kim", "as a PDF")
        self.assertEqual((self.order.state, self.mails(self.order).ids), ("draft", []))
        self.approve(proposal.id, self.clerk)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        [mail] = self.mails(self.order)
        self.assertEqual(
            (mail.recipient_ids, mail.author_id), (self.customer, self.clerk.partner_id)
        )
        self.assertEqual((mail.subject, self.order.state), ("Hello Bcc: x", "sent"))
        self.assertIn(
            "Dear &lt;b&gt;Kim&lt;/b&gt;,<br>{{ object.name }} &lt;script&gt;", mail.body_html
        )
        self.assertEqual(mail.attachment_ids.name, f"{self.order.name}.pdf")
        self.assertIn(mail.mail_message_id, self.order.message_ids)
        self.call(self.key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual(self.mails(self.order), mail)

    def test_other_recipients_and_other_records_files_are_refused(self):
        contact, mute = self.customer.create(
            [
                {"name": "Kim", "parent_id": self.customer.id, "email": e}
                for e in ("k@example.com", False)
            ]
        )
        file = self.env["ir.attachment"].create(
            {"name": "a.txt", "raw": b"a", "res_model": "res.partner", "res_id": self.customer.id}
        )
        for code, more in (
            ("invalid_arguments", {"to": self.stranger.ids}),
            ("invalid_arguments", {"to": ["s@example.com"]}),
            ("invalid_arguments", {"attachment_ids": file.ids}),
            ("business_rule", {"to": mute.ids}),
        ):
            with self.subTest(more):
                messages = [self.message(self.order, **more)]
                self.refusal(code, self.key, TOOL, messages=messages, idempotency_key="k")
        self.assertFalse(self.env["agent.proposal"].search([("op", "=", "message")]))
        self.approve(self.propose_mail(self.message(self.order, to=contact.ids)).id, self.clerk)
        self.assertEqual(self.mails(self.order).recipient_ids, contact)

    def test_a_new_address_or_a_new_line_makes_it_stale(self):
        changes = (
            lambda: self.customer.write({"email": "new@example.com"}),
            lambda: self.order.order_line.write({"name": "Another text"}),
        )
        for number, change in enumerate(changes):
            proposal = self.propose_mail(self.message(self.order, pdf=True, text=str(number)))
            change()
            self.approve(proposal.id, self.clerk)
            self.assertEqual((proposal.state, self.mails(self.order).ids), ("stale", []))

    def test_invoices_are_chased_under_one_approval_less_those_that_are_left_out(self):
        invoices = [self.make_invoice(self.customer) for _ in range(3)]
        proposal = self.propose_mail(*(self.message(one, pdf=True) for one in invoices))
        with self.signed_in(self.clerk) as env:
            own = proposal.with_env(env)
            self.assertEqual(own.review.count("a@example.com"), 3)
            own.with_context(ticked_rows={str(own.id): [1, 3]}).approve(own.digest)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        self.assertEqual(self.mails(*invoices).mapped("res_id"), [invoices[0].id, invoices[2].id])
        [status] = self.call(self.key, "erp_proposal_status", proposal_id=proposal.id)["proposals"]
        self.assertEqual([one["step"] for one in status["left_out"]], [2])

    def test_the_agent_is_warned_while_its_change_to_the_record_waits(self):
        change = [{"line_id": self.order.order_line.id, "price": 5}]
        request = {"order_id": self.order.id, "change": change, "idempotency_key": "price"}
        waiting = self.call(self.key, "odoo_update_sale_order_draft", **request)["proposal"]
        reply = self.call(self.key, TOOL, messages=[self.message(self.order)], idempotency_key="m")
        found = [(one["code"], one["proposal_id"]) for one in reply["warnings"]]
        self.assertEqual(found, [("change_waits", waiting["proposal_id"])])

    def test_a_request_for_quotation_counts_as_sent(self):
        line = Command.create({"product_id": self.product.id})
        rfq = self.env["purchase.order"].create(
            {"partner_id": self.customer.id, "order_line": [line]}
        )
        self.approve(self.propose_mail(self.message(rfq, pdf=True)).id, self.clerk)
        self.assertEqual((rfq.state, self.mails(rfq).recipient_ids), ("sent", self.customer))

    def test_a_key_without_an_operator_has_no_name_to_send_in(self):
        key = self.agent_of(self.key)._issue_key(None, None)
        messages = [self.message(self.order)]
        self.refusal("policy_denied", key, TOOL, messages=messages, idempotency_key="k")
