"""What an entry holds, that no call goes without one, and that nothing changes one."""

import json
import logging

import psycopg2
from odoo.addons.agent_gateway.kernel.audit import chain, store
from odoo.exceptions import AccessError
from odoo.tools import mute_logger

from .audit_common import AuditCase

RECORDER = "odoo.addons.agent_gateway.kernel.door.recorder"


class TestEntries(AuditCase):
    def stored(self, entry):
        with store.stream(self.cr, entry.sequence - 1, entry.sequence) as entries:
            [found] = entries
        return found

    def test_a_read_is_recorded_with_every_field(self):
        operator = self.make_user("base.group_user")
        key = self.agent._issue_key(operator=operator)
        self.entries(self.agent)
        before = self.stored(self.head())
        self.read(key, fields=["name"])
        entry = self.stored(self.head())
        self.assertEqual(entry.pop("hash"), chain.entry_hash(entry))
        self.assertRegex(entry.pop("time"), r"^20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
        self.assertRegex(entry.pop("call_id"), "^[0-9a-f]{28}$")
        self.assertIsInstance(entry.pop("duration_ms"), int)
        self.assertEqual(json.loads(entry.pop("summary"))["fields"], ["name"])
        expected = {
            "version": 3,
            "records": f"res.partner:{self.partner.id}",
            "shown": f'[{{"clear":["name"],"ids":[{self.partner.id}],"masked":[],'
            '"model":"res.partner"}]',
            "changes_hash": None,
            "client": None,
            "sequence": before["sequence"] + 1,
            "previous_hash": before["hash"],
            "event": "outcome",
            "session_id": "test",
            "agent": self.agent.name,
            "agent_ref": self.agent.id,
            "key": key[:12],
            "operator": operator.login,
            "company": self.company.name,
            "company_ref": self.company.id,
            "tool": "erp_search_read",
            "status": "ok",
            "row_count": 1,
            "model": "res.partner",
            "record_ids": str(self.partner.id),
            **dict.fromkeys(("actor", "error", "proposal", "digest", "approver")),
        }
        self.assertEqual(entry, expected)

    def test_an_approved_write_has_an_intent_a_decision_and_an_outcome(self):
        proposal = self.approve(self.propose(phone="+1 555 010 9999").id, self.approver)
        entries = self.entries(self.agent).filtered(lambda entry: entry.call_id)
        self.assertEqual(
            [(entry.event, entry.tool, entry.status) for entry in entries],
            [
                ("intent", "erp_propose_write", False),
                ("outcome", "erp_propose_write", "ok"),
                ("intent", "approve", False),
                ("decision", False, "approved"),
                ("outcome", "approve", "ok"),
            ],
        )
        written = {
            "proposal": proposal.id,
            "digest": proposal.digest,
            "approver": self.approver.login,
            "actor": self.approver.login,
            "record_ids": str(self.partner.id),
            "row_count": 1,
        }
        self.assertRecordValues(entries[-1], [written])
        text = str(entries.read())
        for hidden in (self.key, "010 9999", "010 2001"):
            self.assertNotIn(hidden, text)
        self.notary.verify()

    def test_entries_outlive_their_agent_its_user_and_the_operator(self):
        operator = self.make_user("base.group_user")
        agent = self.make_agent(models={"res.partner": {"read": ["name"]}})
        self.read(agent._issue_key(operator=operator))
        entries, user = self.entries(agent), agent.user_id
        before = entries.read(list(chain.columns()))
        for record in (agent, user, operator):
            record.unlink()
        self.env.invalidate_all()
        self.assertEqual(entries.read(list(chain.columns())), before)
        self.assertEqual(self.notary.verify().end.sequence, self.head().sequence)

    def test_an_empty_value_from_the_orm_does_not_break_the_chain(self):
        store.append(self.env, [{"event": "key", "agent": False, "agent_ref": False}])
        self.assertEqual(self.notary.verify().end.sequence, self.head().sequence)

    def test_the_addon_adds_no_query_when_a_person_edits_a_contact(self):
        self.assert_no_added_query(self.partner.with_user(self.approver), function="Director")


class TestAuditFailure(AuditCase):
    def break_audit(self, condition):
        self.cr.execute(
            f"ALTER TABLE agent_audit ADD CONSTRAINT full_disk CHECK ({condition}) NOT VALID"
        )

    def unavailable(self, key, tool, **arguments):
        with self.assertLogs(RECORDER, logging.ERROR), mute_logger("odoo.sql_db"):
            return self.refusal("audit_unavailable", key, tool, **arguments)

    def test_a_read_returns_nothing(self):
        self.break_audit("FALSE")
        refusal = self.unavailable(self.key, "erp_search_read", model="res.partner")
        self.assertEqual(set(refusal), {"error", "message", "retryable", "call_id"})
        self.assertTrue(refusal["retryable"])

    def test_a_write_does_not_start(self):
        key = self.make_writer(approval={"required": False})
        proposal = self.propose(key)
        self.break_audit("event != 'intent'")
        self.unavailable(key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual(proposal.state, "pending")
        self.assert_untouched()

    def test_an_approval_does_not_start(self):
        proposal = self.propose()
        self.break_audit("event != 'intent'")
        logged = self.assertLogs("odoo.addons.agent_gateway", logging.ERROR)
        with self.signed_in(self.approver) as env, mute_logger("odoo.sql_db"), logged:
            notice = proposal.with_env(env).approve(proposal.digest)
        self.assertIn("audit cannot be written", notice["params"]["message"])
        self.assert_untouched()


class TestAppendOnly(AuditCase):
    def test_the_orm_refuses_even_the_superuser(self):
        entry, count = self.head(), self.audit.search_count([])
        forged = {"sequence": 10**6, "time": "2030-01-01", "event": "key", "hash": "x"}
        for attempt in (
            lambda: entry.write({"agent": "other"}),
            lambda: entry._gateway_sudo().write({"agent": "other"}),
            lambda: entry.web_save({"agent": "other"}, {}),
            entry.unlink,
            entry.copy,
            lambda: self.audit.create({**forged, "previous_hash": "x"}),
        ):
            with self.assertRaises(AccessError):
                attempt()
        imported = self.audit.load([*forged, "previous_hash"], [[*map(str, forged.values()), "x"]])
        self.assertFalse(imported["ids"])
        self.assertEqual(self.notary.verify().end, (count, entry.hash))

    def test_the_trigger_refuses_sql_also_after_a_pruning(self):
        entry = self.head()
        store.prune(self.cr, 0)
        for query in (
            "UPDATE agent_audit SET agent = 'other'",
            "DELETE FROM agent_audit",
            "TRUNCATE agent_audit",
        ):
            with self.assertRaisesRegex(psycopg2.Error, "append-only"), self.cr.savepoint():
                self.cr.execute(query, log_exceptions=False)
        self.assertEqual(self.notary.verify().end, (entry.sequence, entry.hash))
