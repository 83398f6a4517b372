"""The audit as a file: export, and retention by archiving and pruning."""

import json
from datetime import date
from pathlib import Path
from typing import TextIO

from odoo.exceptions import UserError

from ..core.canonical import Json, canonical
from . import checkpoint, store
from .checkpoint import Place
from .folder import open_private, sync
from .notary import CheckpointSigner
from .verification import Walk


def export(notary: CheckpointSigner, file: TextIO, end: int | None) -> int:
    """Write the entries up to the checkpoint ``end``, or all of them, and return how many."""
    count = 0
    with notary.new_cursor() as cr, store.stream(cr, through=end) as entries:
        for entry in entries:
            file.write(_line(entry, end))
            count += 1
    return count


def check_replaceable(notary: CheckpointSigner, path: Path) -> None:
    """Refuse to write over a file unless the database still holds every entry that it has."""
    if not path.is_file():
        return
    with (
        path.open(encoding="utf-8-sig", errors="replace") as file,
        notary.new_cursor() as cr,
        store.stream(cr) as entries,
    ):
        for line in filter(str.strip, file):
            if not _is_line_of(line, next(entries, None)):
                message = notary.env._(
                    "%s holds something that the audit does not, so nothing was written."
                    " Name another file."
                )
                raise UserError(message % path)


def _is_line_of(line: str, entry: Json | None) -> bool:
    try:
        return bool(entry and {**json.loads(line), "export_end": 0} == {**entry, "export_end": 0})
    except (ValueError, TypeError, RecursionError):
        return False


def archive(
    notary: CheckpointSigner, path: Path, *, before: date | None, through: int | None
) -> tuple[int, int]:
    """Move the entries up to a checkpoint into a new file. Returns the first and the last.

    The pruning is signed before it is done, and verification lets the chain begin only where
    a checkpoint says so. A crash in between leaves all entries in place.
    """
    walk = notary.verify()
    start = walk.start or checkpoint.START
    end = _archive_end(notary, walk, before, through)
    with open_private(path, "x") as file:
        _write_archive(notary, file, Walk(walk.witness, start), end)
    details: Json = {"pruned": end.sequence, "pruned_hash": end.hash, "file": path.name}
    notary.checkpoint(checkpoint.ARCHIVED, **details)
    with notary.new_cursor() as cr:
        store.prune(cr, end.sequence)
    return start.sequence + 1, end.sequence


def _archive_end(
    notary: CheckpointSigner, walk: Walk, before: date | None, through: int | None
) -> Place:
    """The newest checkpoint within the bound. A file holds the checkpoint that allowed the
    pruning before it, or nobody could tell it from one whose beginning was cut off."""
    witness, start = walk.witness, walk.start or checkpoint.START
    floor = witness.starts[start]
    candidates = [
        sequence
        for sequence, time in witness.times.items()
        if sequence >= floor and (time < str(before) if before else sequence <= (through or 0))
    ]
    if not candidates:
        raise UserError(notary.env._("No checkpoint since the last archive is that old."))
    end = max(candidates)
    with notary.new_cursor() as cr:
        if waiting := store.open_intents(cr, start.sequence, end):
            message = notary.env._("The write of entry %s has no outcome yet. Try again later.")
            raise UserError(message % waiting[0]["sequence"])
    return Place(end, *witness.hashes[end])


def _write_archive(notary: CheckpointSigner, file: TextIO, walk: Walk, end: Place) -> None:
    """The rows that are written are the rows that are checked."""
    with notary.new_cursor() as cr, store.stream(cr, through=end.sequence) as entries:
        for entry in entries:
            file.write(_line(entry, end.sequence))
            walk.follow([entry])
    if walk.end != end:
        raise UserError(notary.env._("The audit changed while it was read. Nothing was pruned."))
    sync(file)


def _line(entry: Json, end: int | None) -> str:
    """Each line names the file's last entry, so a file that is cut anywhere says so itself."""
    return canonical({**entry, "export_end": end}) + "\n"
