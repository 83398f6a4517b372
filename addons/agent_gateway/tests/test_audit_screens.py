"""The audit's links, buttons, filters and spreadsheet exports."""

from odoo.addons.agent_gateway.kernel.audit import store
from odoo.exceptions import AccessError, UserError

from .audit_common import AuditCase


class TestAuditScreens(AuditCase):
    def setUp(self):
        super().setUp()
        self.auditor = self.make_user("agent_gateway.group_auditor")

    def offered(self, user, model):
        bindings = self.env["ir.actions.actions"].with_user(user).get_bindings(model)
        return [action["name"] for action in bindings.get("action", ())].count("Agent Audit")

    def test_auditors_alone_are_offered_any_business_records_entries(self):
        for model in ("res.partner", "res.partner.category"):
            self.assertEqual(self.offered(self.auditor, model), 1)
            self.assertEqual(self.offered(self.approver, model), 0)
        self.assertEqual(self.offered(self.auditor, "agent.audit"), 0)

    def test_a_record_leads_to_its_own_entries_and_no_others(self):
        lists = ["7", "7,8", "6,7", "6,7,8", "17", "71", "17,71,177"]
        facts = {"event": "outcome", "model": "res.partner.category"}
        store.append(self.env, [{**facts, "record_ids": ids} for ids in lists])
        store.append(self.env, [{**facts, "model": "res.partner", "record_ids": "7"}])
        button = self.env.ref("agent_gateway.action_record_audit").with_user(self.auditor)
        action = button.with_context(active_model="res.partner.category", active_id=7).run()
        found = self.audit.with_user(self.auditor).search(action["domain"], order="sequence")
        self.assertEqual(found.mapped("record_ids"), lists[:4])

    def test_an_entry_leads_to_its_records_and_proposal_within_the_persons_rights(self):
        proposal = self.propose()
        entry = self.head().with_user(self.auditor)
        self.assertEqual(entry.action_open_records()["res_id"], self.partner.id)
        self.assertEqual(entry.action_open_proposal()["res_id"], proposal.id)
        self.assertEqual(self.audit.search_count(entry.action_open_call()["domain"]), 2)
        self.partner.company_id = self.env["res.company"].create({"name": "Elsewhere"})
        with self.assertRaisesRegex(UserError, "may not see"):
            entry.action_open_records()

    def test_the_writes_filter_has_each_real_write_once(self):
        self.read()
        self.propose(function="Never approved")
        self.refusal("policy_denied", self.key, "erp_propose_write", **self.write_request(city="X"))
        self.approve(self.propose().id, self.approver)
        self.entries(self.agent)
        writes = self.audit.with_user(self.auditor).search([("is_write", "=", True)])
        self.assertEqual(writes.mapped("tool"), ["approve"])

    def test_a_record_changed_on_the_side_leads_to_the_call_the_approver_and_the_old_value(self):
        self.partner.write({"is_company": True, "street": "1 Old Road"})
        child = self.partner.create({"name": "Cy", "parent_id": self.partner.id})
        proposal = self.approve(self.propose(street="2 New Road").id, self.approver)
        self.entries(self.agent)
        audit = self.audit.with_user(self.auditor)
        found = audit.search(audit._action_for_record("res.partner", child.id)["domain"])
        self.assertEqual(set(found.mapped("proposal")) - {0}, {proposal.id})
        self.assertIn("erp_propose_write", found.mapped("tool"))
        [write] = found.filtered(lambda one: one.tool == "approve" and one.event == "outcome")
        self.assertEqual(write.approver, self.approver.login)
        [shown] = write.web_read({"written": {}})
        self.assertRegex(shown["written"], r"(?s)Cy.*1 Old Road.*2 New Road")

    def test_a_refusal_keeps_its_target_and_its_reason(self):
        self.refusal("policy_denied", self.key, "erp_propose_write", **self.write_request(city="X"))
        entry = self.head()
        self.assertEqual((entry.model, entry.record_ids), ("res.partner", str(self.partner.id)))
        self.assertIn("Refused:", entry.summary)

    def test_a_search_is_logged_whole_where_the_policy_masks_nothing(self):
        rules = {"res.partner": {"read": ["name", "email"]}}
        key = self.make_key(tools=["odoo_search_partner"], models=rules, exact=True)
        self.call(key, "odoo_search_partner", query="Deco")
        self.assertIn("Deco", self.head().summary)

    def test_an_export_is_for_someone_who_sees_every_entry(self):
        elsewhere = self.env["res.company"].create({"name": "Elsewhere"})
        store.append(self.env, [{"event": "outcome", "company_ref": elsewhere.id}])
        before = self.head()
        with self.assertRaisesRegex(AccessError, "may not see them all"):
            self.audit.with_user(self.auditor).action_export()
        self.assertEqual(self.head(), before)

    def test_an_auditor_opens_the_overview_and_changes_nothing_there(self):
        agent = self.agent.with_user(self.auditor)
        self.assertEqual(agent.web_read({"state": {}, "calls_today": {}})[0]["state"], "ready")
        for button in (
            agent.action_pause,
            agent.key_ids.action_rotate,
            agent.key_ids.action_revoke,
        ):
            with self.assertRaises(AccessError):
                button()
        self.assertEqual((agent.paused, agent.key_ids.mapped("state")), (False, ["active"]))

    def test_an_auditor_signs_and_verifies_and_nobody_else_does(self):
        for button in ("action_checkpoint", "action_verify"):
            with self.assertRaises(AccessError):
                getattr(self.audit.with_user(self.approver), button)()
        self.assertFalse(self.folder.path.exists())
        audit = self.audit.with_user(self.auditor)
        self.assertEqual(audit.action_checkpoint()["params"]["type"], "success")
        self.assertEqual(self.head().actor, self.auditor.login)
        self.assertEqual(audit.action_verify()["params"]["type"], "success")
        self.beneath_the_trigger("UPDATE agent_audit SET agent = 'other' WHERE sequence = 2")
        notice = audit.action_verify()["params"]
        self.assertEqual(
            (notice["type"], notice["message"][:19]), ("danger", "Entry 2 was changed")
        )

    def test_formulas_are_exported_as_text(self):
        proposal = self.propose()
        for text in ("=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", "\r=1+1", "{=1+1}"):
            store.append(self.env, [{"event": "decision", "summary": text, "row_count": -1}])
            exported = self.head().export_data(["summary", "row_count"])["datas"]
            self.assertEqual(exported, [[f"'{text}", -1]])
            self.tamper(proposal, failure=text)
            self.assertEqual(proposal.export_data(["failure"])["datas"], [[f"'{text}"]])

    def test_an_agents_labels_are_inert_as_group_headings_too(self):
        self.send("call_tool", key=self.key, tool="=1+1", session="@SUM(1)", arguments={})
        self.assertRecordValues(self.head(), [{"tool": "'=1+1", "session_id": "'@SUM(1)"}])
