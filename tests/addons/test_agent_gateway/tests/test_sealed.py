"""Nothing leaves before an approval, and the approver sees what will."""

import base64
import socket
import urllib.request
from pathlib import Path

from odoo import Command
from odoo.addons.agent_gateway.kernel.approval import stored

from .test_verdicts import NAMED, VerdictCase


class TestSealed(VerdictCase):
    def meeting(self, key, *guests):
        times = {"start": "2099-03-10T09:00:00", "stop": "2099-03-10T10:00:00"}
        ids = [guest.id for guest in guests]
        return self.create(key, "calendar.event", name="<b>Pay here</b>", partner_ids=ids, **times)

    def organiser(self):
        rule = {"create": ["name", "start", "stop", "partner_ids"]}
        return self.unattended({"calendar.event": rule, "res.partner": NAMED}, "base.group_user")

    def files(self):
        return set(Path(self.env["ir.attachment"]._filestore()).rglob("*"))

    def test_an_invitation_to_a_customer_needs_a_person_who_sees_it_and_leaves_no_file(self):
        key, files, mails = self.organiser(), self.files(), self.env["mail.mail"].search([])
        proposal = self.meeting(key, self.customer)
        self.assert_waits(key, proposal, "a@example.com", "Outside the company", "Pay here")
        self.assertNotIn("<b>Pay here", proposal.with_user(self.approver).review)
        self.assertEqual((self.files(), mails.search([])), (files, mails))
        self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")
        self.assertEqual((mails.search([]) - mails).recipient_ids, self.customer)

    def test_an_invitation_to_a_colleague_needs_nobody(self):
        key = self.organiser()
        proposal = self.meeting(key, self.approver.partner_id)
        self.assertEqual([m["outside"] for m in stored.plan_of(proposal).messages], [[]])
        self.commit(key, proposal)

    def test_a_message_to_someone_whom_the_approver_was_not_shown_makes_it_stale(self):
        proposal = self.meeting(self.organiser(), self.customer)
        self.customer.email = "other@example.com"
        self.assertEqual(self.approve(proposal.id, self.approver).state, "stale")
        self.assertFalse(self.env["calendar.event"].search([("name", "like", "Pay here")]))

    def test_each_channel_to_an_outsider_needs_a_person(self):
        device = {"partner_id": self.customer.id, "endpoint": "https://push.invalid", "keys": "{}"}
        self.env["mail.push.device"].create(device)
        mail = {"email_cc": "x@example.org", "body_html": "Hello", "auto_delete": True}
        pushed = [{"id": self.customer.id}]
        channels = {
            "Email to": lambda env: env["mail.mail"].create(mail).send(),
            "SMS to": lambda env: (
                env["sms.sms"].create({"number": "+1555", "body": "Hello"}).send()
            ),
            "Push notification to": lambda env: self.customer.with_env(
                env
            )._notify_thread_by_web_push(env["mail.message"].create({"body": "Hello"}), pushed),
        }
        key = self.unattended({"res.partner": ["function"]})
        self.also(self.customer, lambda env: channels[label](env))
        for label in channels:
            self.assert_waits(key, self.propose(key, self.customer, function=label), label, "Hello")

    def test_a_message_is_hidden_from_a_reader_who_may_not_see_the_record(self):
        lead = self.env["crm.lead"].create({"name": "Deal", "function": "A"})
        mail = {"email_to": "x@example.org", "body_html": "Our margin"}
        self.also(lead, lambda env: env["mail.mail"].create(mail))
        proposal = self.propose(self.writer({"crm.lead": ["function"]}), lead, function="B")
        auditor = self.make_user("agent_gateway.group_auditor")
        self.assertIn("Our margin", proposal.with_user(self.approver).review)
        self.assertNotIn("Our margin", proposal.with_user(auditor).review)

    def test_a_rehearsal_opens_no_connection_and_the_approved_run_does(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(0)

            def call_out(_env):
                try:
                    socket.create_connection(listener.getsockname()).close()
                except OSError:
                    return

            key = self.unattended({"res.partner": ["function"]})
            self.also(self.customer, call_out)
            proposal = self.propose(key, self.customer, function="x")
            self.assert_waits(key, proposal, "outside service")
            self.assertRaises(BlockingIOError, listener.accept)
            self.assertEqual(self.approve(proposal.id, self.approver).state, "committed")
            listener.accept()[0].close()
            self.assertRaises(BlockingIOError, listener.accept)

    def test_a_change_that_cannot_do_without_a_service_says_so(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            key = self.unattended({"res.partner": ["function"]})
            self.also(self.customer, lambda env: urllib.request.urlopen(url, timeout=1))
            message = self.refuse("business_rule", key, self.customer, function="x")
        self.assertIn("outside service", message)

    def test_a_commit_or_a_file_of_business_code_does_not_outlive_the_rehearsal(self):
        def store(env):
            env["ir.attachment"].create({"name": "a", "datas": base64.b64encode(b"rehearsed")})
            env.cr.commit()

        key, files = self.writer({"res.partner": ["function"]}), self.files()
        self.also(self.customer, store)
        self.propose(key, self.customer, function="x")
        self.assertEqual((self.customer.function, self.files()), (False, files))

    def test_a_guest_can_be_taken_off_a_meeting(self):
        times = {"start": "2020-03-10 09:00:00", "stop": "2020-03-10 10:00:00"}
        guests = [Command.set((self.customer | self.approver.partner_id).ids)]
        event = self.env["calendar.event"].create({"name": "M", "partner_ids": guests, **times})
        rules = {"calendar.event": ["partner_ids"], "res.partner": NAMED}
        key = self.unattended(rules, "base.group_user")
        self.commit(key, self.propose(key, event, partner_ids={"remove": self.customer.ids}))
        self.assertEqual(event.partner_ids, self.approver.partner_id)
