"""Signs and verifies the chain, with a key and checkpoints that the database cannot reach."""

import contextlib
import itertools
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from odoo import models
from odoo.tools import config

from ..audit import checkpoint
from ..audit.checkpoint import Place, Witness
from ..audit.folder import AuditFolder, read_checkpoints
from ..audit.verification import Fault, Walk
from ..core.canonical import Json, canonical
from ..orm.types import Records

_logger = logging.getLogger(__name__)

FOLDER_OPTION = "agent_gateway_audit_dir"


class Notary(models.AbstractModel):
    """Each method reads the files first and the database after, in a new transaction. The other
    way round, a checkpoint made in between would look like a cut tail."""

    _name = "agent.audit.notary"
    _description = "Agent Audit Notary"

    def _folder(self) -> AuditFolder:
        """Not in the filestore, which back-ups include and an attachment's row can point into.
        It goes by the database's name, since whatever is stored inside could be forged."""
        root = config.get(FOLDER_OPTION) or Path(config["data_dir"], "agent_gateway")
        return AuditFolder(Path(root, self.env.cr.dbname))

    def _witness(self, copies: Sequence[Path] = ()) -> Witness:
        folder = self._folder()
        witness = Witness(itertools.chain(folder.checkpoints(), *map(read_checkpoints, copies)))
        if key := folder.key():
            witness.keys.add(checkpoint.public_key(key))
        return witness

    @contextlib.contextmanager
    def _fresh_audit(self) -> Iterator[Records]:
        with self.pool.cursor() as cr:
            yield self.env(cr=cr)["agent.audit"]

    def _verify(self, copies: Sequence[Path] = ()) -> Walk:
        """Check every stored entry, or raise ``Fault``. ``copies`` are more checkpoint files."""
        walk = Walk(self._witness(copies))
        with self._fresh_audit() as audit, audit._stream() as entries:
            walk.follow(entries)
        walk.finish()
        return walk

    def _report(self, walk: Walk) -> list[str]:
        """What a verification has shown, and how far the signatures reach."""
        _, witness = self.env._, walk.witness
        pruned, signed = walk.start.sequence if walk.start else 0, witness.last.sequence
        lines = [_("The chain is intact: %s entries.", walk.end.sequence - pruned)]
        if pruned:
            lines.append(_("Entries 1 to %s were archived and pruned.", pruned))
        if signed:
            lines.append(
                _(
                    "The last checkpoint is entry %(entry)s, of %(time)s; %(count)s follow it.",
                    entry=signed,
                    time=witness.times[signed],
                    count=walk.end.sequence - signed,
                )
            )
        else:
            lines.append(_("There is no checkpoint yet, so a cut or recomputed chain would pass."))
        return lines + witness.remarks

    def _checkpoint(self, status: str, *, rotate: bool = False, **details: object) -> Json:
        """Sign the head, if it descends from the last checkpoint. Else raise ``Fault``: a new
        signature would make a rewritten chain look right to anyone who has only the public key."""
        witness = self._witness()
        walk = Walk(witness, witness.last)
        with self._fresh_audit() as audit, audit._stream(after=walk.end.sequence) as entries:
            walk.follow(entries)  # The bulk, while calls go on.
        with self._fresh_audit() as audit:
            head = audit._lock()
            with audit._stream(after=walk.end.sequence) as entries:
                walk.follow(entries)
            if (head.sequence, head.hash) != walk.end:
                raise Fault(walk.end.sequence, "is not stored as the last checkpoint has it.")
            entry = self._sign(audit, head, status, details, rotate=rotate)
        return self._publish(entry)

    def _accept(self, reason: str) -> Json:
        """Sign the chain as it stands, after a restore. Every later verification says so."""
        details = {"reason": reason, "replaces": self._witness().last.sequence}
        with self._fresh_audit() as audit:
            head = audit._lock()
            if first := audit.search([], order="sequence", limit=1):
                details.update(pruned=first.sequence - 1, pruned_hash=first.previous_hash)
            entry = self._sign(audit, head, checkpoint.ACCEPTED, details)
        return self._publish(entry)

    def _sign(
        self, audit: Records, head: Records, status: str, details: Json, *, rotate: bool = False
    ) -> Json:
        folder = self._folder()
        key = folder.new_key() if rotate else folder.key() or folder.new_key()
        facts = {
            "status": status,
            "actor": None if self.env.su else self.env.user.login,
            "summary": canonical({"database": self.env.cr.dbname, **details}),
        }
        entry = checkpoint.sign(key, facts, after=Place(head.sequence, head.hash), time=head.time)
        audit._insert(head, [entry])
        return entry

    def _publish(self, entry: Json) -> Json:
        """After the commit, so that no file knows of an entry that the database never had."""
        _logger.info("Audit checkpoint: %s", canonical(entry))
        self._folder().add(entry)
        return entry

    def _checkpoint_on_schedule(self) -> None:
        """It logs instead of raising, since Odoo switches off a job that keeps failing."""
        try:
            self._checkpoint("scheduled")
        except (Fault, OSError) as error:
            _logger.error("No audit checkpoint was signed. Run verify-audit. %s", error)
