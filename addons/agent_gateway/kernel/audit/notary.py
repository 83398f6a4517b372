"""Signs and verifies the chain, with a key and checkpoints that the database cannot reach."""

import itertools
import logging
from collections.abc import Sequence
from pathlib import Path

from odoo.tools import config

from ..core.canonical import Json, canonical
from ..orm.types import Cursor, Env
from . import checkpoint, old_values, store
from .checkpoint import Place, Witness
from .folder import AuditFolder, read_checkpoints
from .verification import Fault, Walk

_logger = logging.getLogger(__name__)

FOLDER_OPTION = "agent_gateway_audit_dir"


class CheckpointSigner:
    """Each method reads the files first and the database after, in a new transaction. The other
    way round, a checkpoint made in between would look like a cut tail."""

    def __init__(self, env: Env) -> None:
        self.env = env
        self.new_cursor = env.registry.cursor
        # Not in the filestore, which back-ups include and an attachment's row can point into.
        # It goes by the database's name, since whatever is stored inside could be forged.
        root = config.get(FOLDER_OPTION) or Path(config["data_dir"], "agent_gateway")
        self.folder = AuditFolder(Path(root, env.cr.dbname))

    def _witness(self, copies: Sequence[Path] = ()) -> Witness:
        folder = self.folder
        witness = Witness(itertools.chain(folder.checkpoints(), *map(read_checkpoints, copies)))
        if key := folder.key():
            witness.keys.add(checkpoint.public_key(key))
        return witness

    def verify(self, copies: Sequence[Path] = ()) -> Walk:
        """Check every stored entry, or raise ``Fault``. ``copies`` are more checkpoint files."""
        walk = Walk(self._witness(copies))
        try:
            with self.new_cursor() as cr, store.stream(cr) as entries:
                walk.follow(entries)
            walk.finish()
            with self.new_cursor() as cr:
                old_values.check_all(cr)
        except Fault as fault:
            self.folder.note_failure(str(fault))
            raise
        self.folder.note_failure(None)
        return walk

    def warning(self) -> str | None:
        """A signature covers only what follows the last one, so it says nothing of this."""
        if problem := self.folder.failure():
            return str(self.env._("The last verification failed, and still stands: %s", problem))
        return None

    def report(self, walk: Walk) -> list[str]:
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

    def checkpoint(self, status: str, *, rotate: bool = False, **details: object) -> Json:
        """Sign the head, if it descends from the last checkpoint. Else raise ``Fault``: a new
        signature would make a rewritten chain look right to anyone who has only the public key."""
        witness = self._witness()
        walk = Walk(witness, witness.last)
        with self.new_cursor() as cr, store.stream(cr, after=walk.end.sequence) as entries:
            walk.follow(entries)  # The bulk, while calls go on.
        with self.new_cursor() as cr:
            head = store.lock(cr)
            with store.stream(cr, after=walk.end.sequence) as entries:
                walk.follow(entries)
            if (head.sequence, head.hash) != walk.end:
                raise Fault(walk.end.sequence, "is not stored as the last checkpoint has it.")
            entry = self._sign(cr, head, status, details, rotate=rotate)
        return self._publish(entry)

    def accept(self, reason: str) -> Json:
        """Sign the chain as it stands, after a restore. Every later verification says so."""
        details = {"reason": reason, "replaces": self._witness().last.sequence}
        with self.new_cursor() as cr:
            head = store.lock(cr)
            if start := store.beginning(cr):
                details.update(pruned=start.sequence, pruned_hash=start.hash)
            entry = self._sign(cr, head, checkpoint.ACCEPTED, details)
        return self._publish(entry)

    def _sign(
        self, cr: Cursor, head: store.Head, status: str, details: Json, *, rotate: bool = False
    ) -> Json:
        folder = self.folder
        key = folder.new_key() if rotate else folder.key() or folder.new_key()
        facts = {
            "status": status,
            "actor": None if self.env.su else self.env.user.login,
            "summary": canonical({"database": self.env.cr.dbname, **details}),
        }
        entry = checkpoint.sign(key, facts, after=Place(head.sequence, head.hash), time=head.time)
        store.insert(cr, head, [entry])
        return entry

    def _publish(self, entry: Json) -> Json:
        """After the commit, so that no file knows of an entry that the database never had."""
        _logger.info("Audit checkpoint: %s", canonical(entry))
        self.folder.add(entry)
        return entry
