"""From a contact to every call about them, and the proof of old values and of verifications."""

import json
from datetime import timedelta
from unittest.mock import patch

from freezegun import freeze_time
from lxml import etree
from odoo import fields
from odoo.addons.agent_gateway.admin import verifying
from odoo.addons.agent_gateway.kernel.approval import retention
from odoo.addons.agent_gateway.kernel.audit import chain, store
from odoo.addons.agent_gateway.kernel.audit.verification import Fault
from odoo.exceptions import AccessError

from .audit_common import AuditCase


class TestSubjects(AuditCase):
    def setUp(self):
        super().setUp()
        self.auditor = self.make_user("agent_gateway.group_auditor")

    def about(self, contact):
        self.entries(self.agent)
        audit = self.audit.with_user(self.auditor)
        return audit.search(audit._action_for_record("res.partner", contact.id)["domain"])

    def report(self, user):
        reports = self.env["ir.actions.report"].with_user(user)
        return reports._render_qweb_html("agent_gateway.report_contact", self.partner.ids)[
            0
        ].decode()

    def test_an_entry_has_each_field_as_clear_or_masked_and_the_records_that_it_links_to(self):
        self.partner.country_id = country = self.env.ref("base.de")
        self.read(fields=["phone", "country_id"])
        groups = {one.pop("model"): one for one in json.loads(self.head().shown)}
        own = {"ids": self.partner.ids, "clear": ["country_id"], "masked": ["phone"]}
        linked = {"ids": country.ids, "clear": ["name"], "masked": []}
        self.assertEqual(groups, {"res.partner": own, "res.country": linked})

    def test_a_refusal_names_its_record_and_field_and_shows_nothing(self):
        request = self.write_request(email="ada@example.com")
        self.refusal("policy_denied", self.key, "erp_propose_write", **request)
        entry = self.head()
        self.assertEqual((entry.records, entry.shown), (f"res.partner:{self.partner.id}", False))
        self.assertIn("'email'", entry.summary)
        self.assertNotIn("ada@example.com", entry.summary)

    def test_merged_duplicates_keep_their_history_at_any_remove(self):
        twins = self.partner.create([{"name": name} for name in ("Twin A", "Twin B", "Other")])
        self.read(domain=[["id", "=", twins[0].id]])
        entry, wizard = self.head(), self.env["base.partner.merge.automatic.wizard"].create({})
        wizard._merge(twins[:2].ids, twins[1])
        wizard._merge([twins[1].id, self.partner.id], self.partner)
        self.assertIn(entry, self.about(self.partner))
        self.assertFalse(self.about(twins[2]))

    def test_the_report_tells_reads_changes_and_its_own_limits_to_auditors_alone(self):
        old = {"event": "outcome", "agent": "Old <b>", "model": "res.partner"}
        with patch.object(chain, "VERSION", 2):
            head = store.lock(self.cr)
            entry = {**old, "record_ids": str(self.partner.id)}
            store.insert(self.cr, head, [entry])
        self.read(fields=["phone", "street"])
        first = self.head()
        self.approve(self.propose().id, self.approver)
        elsewhere = self.env["res.company"].create({"name": "Elsewhere"})
        store.append(self.env, [{**entry, "agent": "Theirs", "company_ref": elsewhere.id}])
        self.entries(self.agent)
        found = self.audit.with_user(self.auditor)._report_on(self.partner.with_user(self.auditor))
        self.assertEqual((found["complete_from"], found["left_out"]), (first.time, 1))
        text = self.report(self.auditor)
        for said in ("clear: Street", "masked: Phone", "Changed: Job Position", "Old &lt;b&gt;"):
            self.assertIn(said, text)
        self.assertNotIn("Theirs", text)
        self.notary.verify()
        with self.assertRaises(AccessError):
            self.audit.with_user(self.approver)._report_on(self.partner)

    def test_the_list_has_records_by_name_and_a_filter_for_reads(self):
        self.propose()
        self.read()
        own = [("is_read", "=", True), ("agent_ref", "=", self.agent.id)]
        found = self.audit.with_user(self.auditor).web_search_read(own, {"record_names": {}})
        self.assertEqual([row["record_names"] for row in found["records"]], ["Ada Buyer"])

    def test_an_auditor_of_two_companies_opens_the_agents_with_one_ticked(self):
        both = self.company | self.env["res.company"].create({"name": "Second"})
        other = self.make_agent(companies=["Second"])
        other._issue_key()
        auditor = self.make_user("agent_gateway.group_auditor", companies=both)
        agents = other.with_user(auditor).with_context(allowed_company_ids=self.company.ids)
        arch = etree.fromstring(agents.get_view(view_type="list")["arch"])
        named = {"fields": {"display_name": {}}}
        wanted = {
            name: named if agents._fields[name].relational else {}
            for name in arch.xpath("//field/@name")
        }
        self.env.invalidate_all()
        self.assertIn(other.id, [r["id"] for r in agents.web_search_read([], wanted)["records"]])


class TestProof(AuditCase):
    def setUp(self):
        super().setUp()
        self.approve(self.propose().id, self.approver)
        self.entry = self.entries(self.agent, tool="approve", event="outcome")

    def written(self):
        self.env.invalidate_all()
        return self.entry.web_read({"written": {}})[0]["written"]

    def test_an_altered_old_value_fails_the_verification_and_is_not_shown(self):
        for query in (
            "UPDATE agent_touch SET changes = replace(changes, 'Buyer', 'Forged')",
            "UPDATE agent_touch SET changes = NULL",
            "UPDATE agent_touch SET res_id = res_id + 1",
            "DELETE FROM agent_touch",
        ):
            with self.subTest(query), self.cr.savepoint() as savepoint:
                self.cr.execute(query)
                with self.assertRaisesRegex(Fault, f"Entry {self.entry.sequence} .*old values"):
                    self.notary.verify()
                if "NULL" not in query:
                    self.assertIn("were altered", self.written())
                savepoint.rollback()
        self.notary.verify()
        self.assertIn("Buyer", self.written())

    def test_values_that_retention_removed_still_verify(self):
        with freeze_time(fields.Datetime.now() - timedelta(days=40)):
            self.approve(self.propose(function="Long ago").id, self.approver)
        self.env["res.config.settings"].create({"agent_retention_days": 30}).set_values()
        retention.remove_old(self.env["agent.proposal"])
        self.assertTrue(self.entries(self.agent))
        emptied = [("digest", "!=", False), ("changes", "=", False), ("salt", "=", False)]
        self.assertTrue(self.env["agent.touch"]._gateway_sudo().search(emptied))
        self.notary.verify()

    def test_each_verification_is_on_record_and_a_failure_reaches_each_administrator_once(self):
        admin = self.make_user("agent_gateway.group_admin")
        auditor = self.make_user("agent_gateway.group_auditor")
        failed = [("activity_type_id", "=", self.env.ref(verifying.FAILED).id)]
        self.audit.with_user(auditor).action_verify()
        self.assertFalse(self.env["mail.activity"].search(failed))
        self.cr.execute("DELETE FROM agent_touch")
        for _ in range(2):
            self.audit.with_user(auditor).action_verify()
        self.entries(self.agent)
        own = [("event", "=", "verification"), ("actor", "=", auditor.login)]
        self.assertEqual(self.audit.search(own).mapped("status"), ["error", "error", "ok"])
        told = self.env["mail.activity"].search([*failed, ("user_id", "in", (admin | auditor).ids)])
        self.assertEqual([one.user_id for one in told], [admin])
