"""A database administrator's tampering, done by SQL with the trigger off, and what shows it."""

import json
import logging
import shutil
from datetime import date

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from odoo.addons.agent_gateway.kernel.audit import archive, chain, checkpoint, store
from odoo.addons.agent_gateway.kernel.audit.folder import FolderError
from odoo.addons.agent_gateway.kernel.audit.verification import Fault
from odoo.exceptions import UserError

from .audit_common import AuditCase

NOTARY = "odoo.addons.agent_gateway.models.agent_audit_notary"


class SignedCase(AuditCase):
    """Three reads, a checkpoint, three reads, a checkpoint. ``self.middle`` is the fifth read."""

    def setUp(self):
        super().setUp()
        self.first, self.last = self.grow(), self.grow()
        self.middle = self.last - 2

    def grow(self):
        for _ in range(3):
            self.read()
        return self.notary.checkpoint("requested")["sequence"]

    def assert_fault(self, sequence, words):
        with self.assertRaisesRegex(Fault, f"^Entry {sequence} .*{words}"):
            self.notary.verify()

    def cut(self, first):
        self.beneath_the_trigger("DELETE FROM agent_audit WHERE sequence >= %s", first)

    def recompute(self, first, change):
        """Write the chain again from ``first``, with valid hashes, as ``change`` would have it."""
        with store.stream(self.cr, after=first - 1) as stream:
            entries = list(stream)
        self.cut(first)
        store.append(self.env, change(entries))

    def forge_checkpoint(self, status="requested", **details):
        head, facts = (
            store.lock(self.cr),
            {"status": status, "summary": json.dumps(details)},
        )
        after = checkpoint.Place(head.sequence, head.hash)
        entry = checkpoint.sign(Ed25519PrivateKey.generate(), facts, after=after, time=head.time)
        store.insert(self.cr, head, [entry])
        return entry["sequence"]


class TestTampering(SignedCase):
    def test_an_edit_of_any_column_names_the_entry(self):
        for name in (*chain.columns(), "hash"):
            value = {
                "integer": f'coalesce("{name}", 0) + 1000',
                "datetime": "time + interval '1 millisecond'",
            }.get(self.audit._fields[name].type, f"""coalesce("{name}", '') || 'x'""")
            with self.subTest(name), self.cr.savepoint() as savepoint:
                query = f'UPDATE agent_audit SET "{name}" = {value} WHERE sequence = %s'
                self.beneath_the_trigger(query, self.middle)
                self.assert_fault(self.middle, "(changed|missing)")
                savepoint.rollback()
        self.assertEqual(self.notary.verify().end.sequence, self.last)

    def test_a_deletion_names_the_entry(self):
        self.beneath_the_trigger("DELETE FROM agent_audit WHERE sequence = %s", self.middle)
        self.assert_fault(self.middle, "is missing")

    def test_a_reordering_names_the_earlier_entry(self):
        a, b = self.middle, self.middle + 1
        for old, new in ((a, -1), (b, a), (-1, b)):
            query = "UPDATE agent_audit SET sequence = %s WHERE sequence = %s"
            self.beneath_the_trigger(query, new, old)
        self.assert_fault(a, "changed or moved")

    def test_a_row_slipped_in_before_the_chain_is_found(self):
        self.cr.execute(
            "INSERT INTO agent_audit (sequence, time, event, previous_hash, hash)"
            " VALUES (-5, now(), 'key', '', '')"
        )
        self.assert_fault(-5, "was inserted")

    def test_an_edit_with_its_own_hash_recomputed_breaks_the_next_link(self):
        with store.stream(self.cr, self.middle - 1, self.middle) as stream:
            [entry] = stream
        del entry["hash"]
        query = "UPDATE agent_audit SET agent = 'other', hash = %s WHERE sequence = %s"
        self.beneath_the_trigger(query, chain.entry_hash({**entry, "agent": "other"}), self.middle)
        self.assert_fault(self.middle, "link between them is broken")

    def test_a_cut_tail_is_found_also_when_it_ends_on_a_checkpoint(self):
        for first in (self.last, self.first + 1, 1):
            self.cut(first)
            self.assert_fault(first, "tail was cut")

    def test_a_cut_tail_is_found_after_new_calls_have_filled_the_gap(self):
        self.cut(self.middle)
        for _ in range(4):
            self.read()
        self.assert_fault(self.first + 1, f"up to entry {self.last}, was rewritten")

    def test_a_cut_beginning_is_found(self):
        store.prune(self.cr, self.first)
        self.assert_fault(1, "is missing")

    def test_a_wholly_recomputed_chain_is_found_whoever_signs_it(self):
        self.recompute(1, lambda entries: [{**entry, "agent": "other"} for entry in entries])
        self.forge_checkpoint()
        self.assert_fault(1, f"up to entry {self.first}, was rewritten")

    def test_a_checkpoint_by_a_strange_key_is_found(self):
        self.assert_fault(self.forge_checkpoint(), "key that this host does not know")

    def test_a_rewritten_chain_gets_no_new_signature(self):
        before = self.folder.checkpoint_file.read_text()
        self.recompute(self.middle, lambda entries: entries[1:])
        with self.assertLogs(NOTARY, logging.ERROR):
            self.env["agent.audit.notary"]._checkpoint_on_schedule()
        with self.assertRaises(Fault):
            self.notary.checkpoint("rotated", rotate=True)
        self.assertEqual(self.head().sequence, self.last - 1)
        self.assertEqual(self.folder.checkpoint_file.read_text(), before)

    def test_a_shipped_copy_shows_a_cut_that_the_hosts_own_file_no_longer_does(self):
        file, copy = self.folder.checkpoint_file, self.scratch / "shipped.jsonl"
        lines = file.read_text().splitlines()
        copy.write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
        self.notary.verify([copy])
        file.write_text(lines[0] + "\n")
        self.cut(self.middle)
        self.notary.verify()
        with self.assertRaisesRegex(Fault, "tail was cut"):
            self.notary.verify([copy])


class TestCheckpoints(SignedCase):
    def test_the_hourly_job_signs_an_idle_chain_into_the_file_and_the_log(self):
        job = self.env.ref("agent_gateway.cron_audit_checkpoint")
        self.assertEqual((job.interval_number, job.interval_type), (1, "hours"))
        with self.assertLogs("odoo.addons.agent_gateway.kernel.audit.notary", logging.INFO) as logs:
            job.ir_actions_server_id.run()
        line = self.folder.checkpoint_file.read_text().splitlines()[-1]
        self.assertEqual(json.loads(line)["sequence"], self.last + 1)
        self.assertIn(line, logs.output[0])

    def test_the_key_is_its_owners_alone_and_is_refused_once_it_is_not(self):
        self.assertEqual(self.folder.key_file.stat().st_mode & 0o777, 0o600)
        self.folder.key_file.chmod(0o644)
        with self.assertRaisesRegex(FolderError, "chmod 600"):
            self.notary.checkpoint("requested")
        self.assertEqual(self.head().sequence, self.last)

    def test_a_damaged_key_or_checkpoint_file_is_named_and_left_as_it_is(self):
        self.folder.key_file.write_text("not a key")
        with self.assertRaisesRegex(FolderError, "signing-key.pem is not"):
            self.notary.checkpoint("requested")
        self.assertEqual(self.folder.key_file.read_text(), "not a key")
        file = self.folder.checkpoint_file
        file.write_text(file.read_text()[:-20] + "\n")
        with self.assertRaisesRegex(FolderError, "Line 2 of"):
            self.notary.verify()

    def test_after_a_rotation_old_and_new_checkpoints_verify(self):
        old = self.head().key
        new = self.notary.checkpoint("rotated", rotate=True)["key"]
        self.grow()
        self.assertEqual((new != old, self.head().key), (True, new))
        self.assertEqual(len(self.notary.verify().witness.keys), 2)

    def test_a_checkpoint_that_never_reached_the_file_is_no_fault(self):
        file = self.folder.checkpoint_file
        file.write_text(file.read_text().splitlines(keepends=True)[0])
        self.assertEqual(self.notary.verify().witness.last.sequence, self.first)
        self.assertEqual(self.grow(), self.notary.verify().witness.last.sequence)

    def test_a_restore_is_a_fault_until_it_is_accepted_and_is_then_always_mentioned(self):
        self.cut(self.first + 1)
        self.assert_fault(self.first + 1, "back-up was restored")
        self.notary.accept("Restored Monday's dump")
        self.grow()
        report = self.notary.report(self.notary.verify())
        self.assertIn(f"signed up to entry {self.last}: Restored Monday's dump", report[-1])
        self.recompute(2, lambda entries: [{**entry, "agent": "other"} for entry in entries])
        self.assert_fault(1, "was rewritten")

    def test_a_copy_without_the_folder_is_a_fault_until_it_is_accepted(self):
        archive.archive(self.notary, self.scratch / "old.jsonl", before=None, through=self.first)
        shutil.rmtree(self.folder.path)
        self.assert_fault(1, "is missing")
        with self.assertRaises(Fault):
            self.notary.checkpoint("requested")
        self.notary.accept("Staging copy")
        self.assertEqual(self.notary.verify().start.sequence, self.first)


class TestRetention(SignedCase):
    def archive(self, through=None, before=None, name="old.jsonl"):
        return archive.archive(self.notary, self.scratch / name, before=before, through=through)

    def test_entries_up_to_a_checkpoint_move_to_a_file_and_the_rest_verifies(self):
        self.assertEqual(self.archive(self.middle), (1, self.first))
        lines = (self.scratch / "old.jsonl").read_text().splitlines()
        self.assertEqual([json.loads(x)["sequence"] for x in lines], [*range(1, self.first + 1)])
        self.assertFalse(self.audit.search([("sequence", "<=", self.first)]))
        report = self.notary.report(self.notary.verify())
        self.assertIn(f"Entries 1 to {self.first} were archived and pruned.", report)
        moved = self.archive(before=date(2999, 1, 1), name="next.jsonl")
        self.assertEqual(moved, (self.first + 1, self.last + 1))
        self.assertEqual(self.notary.verify().end.sequence, self.last + 2)

    def test_pruning_further_is_found_even_with_a_forged_permission(self):
        self.archive(self.first)
        last_hash = self.audit.search([("sequence", "=", self.last)]).hash
        self.forge_checkpoint("archived", pruned=self.last, pruned_hash=last_hash)
        store.prune(self.cr, self.last)
        self.assert_fault(self.first + 1, "is missing")

    def test_nothing_is_pruned_without_a_checkpoint_a_new_file_and_an_intact_chain(self):
        with self.assertRaisesRegex(UserError, "No checkpoint"):
            self.archive(before=date(2000, 1, 1))
        (self.scratch / "taken").write_text("last year")
        with self.assertRaises(FileExistsError):
            self.archive(self.first, name="taken")
        self.assertEqual((self.scratch / "taken").read_text(), "last year")
        self.beneath_the_trigger("UPDATE agent_audit SET agent = 'other' WHERE sequence = 1")
        with self.assertRaises(Fault):
            self.archive(self.first)
        self.assertEqual(self.audit.search_count([]), self.last)

    def test_an_intent_is_not_archived_before_it_has_an_outcome(self):
        store.append(self.env, [{"event": "intent", "call_id": "running"}])
        with self.assertRaisesRegex(UserError, "no outcome yet"):
            self.archive(self.grow())
        self.assertEqual(self.notary.verify().start.sequence, 0)
