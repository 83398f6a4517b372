"""``verify-audit``, ``checkpoint``, ``rotate-audit-key``, ``export-audit``, ``archive-audit``."""

import contextlib
import functools
import sys
from argparse import Namespace
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from odoo.exceptions import UserError

from ..admin import verifying
from ..kernel.audit import archive
from ..kernel.audit.folder import replacing
from ..kernel.audit.notary import CheckpointSigner
from ..kernel.audit.verification import Fault
from ..kernel.core.canonical import Json
from ..kernel.door import upkeep
from ..kernel.orm.types import Env


def declare(subcommands: Any) -> None:
    def command(name: str, run: Callable[[CheckpointSigner, Namespace], None], summary: str) -> Any:
        parser = subcommands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parser.set_defaults(run=functools.partial(_run, run))
        return parser

    command("verify-audit", _verify, "check the audit and name the first bad entry").add_argument(
        "--checkpoints",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="also check against this shipped copy of the checkpoints; may be repeated",
    )
    command("checkpoint", _checkpoint, "sign the audit's newest entry now").add_argument(
        "--accept",
        metavar="REASON",
        help="after a restore or in a copy: sign the chain although earlier checkpoints differ",
    )
    command("rotate-audit-key", _rotate, "replace the key that signs checkpoints")
    export = command("export-audit", _export, "write the audit as JSON Lines")
    export.add_argument("file", type=Path, help="- is standard output")
    moving = command("archive-audit", _archive, "move old entries into a file, and prune them")
    moving.add_argument("file", type=Path, help="must not exist")
    bound = moving.add_mutually_exclusive_group(required=True)
    bound.add_argument("--before", type=date.fromisoformat, metavar="YYYY-MM-DD", help="in UTC")
    bound.add_argument("--through", type=int, metavar="ENTRY")


def _run(
    command: Callable[[CheckpointSigner, Namespace], None], env: Env, options: Namespace
) -> int:
    notary = CheckpointSigner(env)
    try:
        command(notary, options)
    except Fault as fault:
        print(f"FAILED: {fault}")
        return 1
    if warning := notary.warning():
        print(f"WARNING: {warning}", file=sys.stderr)
    return 0


def _verify(notary: CheckpointSigner, options: Namespace) -> None:
    print("OK:", "\n".join(verifying.verify(notary, options.checkpoints)))


def _checkpoint(notary: CheckpointSigner, options: Namespace) -> None:
    if options.accept is None:
        print(_describe(notary.checkpoint("requested")))
    elif options.accept.strip():
        print(_describe(notary.accept(options.accept.strip())))
        with contextlib.suppress(Fault):  # So that a warning names only what is still wrong.
            notary.verify()
    else:
        raise UserError("--accept takes the reason, which every later verification shows.")


def _rotate(notary: CheckpointSigner, _options: Namespace) -> None:
    print(_describe(notary.checkpoint("rotated", rotate=True)))


def _export(notary: CheckpointSigner, options: Namespace) -> None:
    """A chain that cannot be signed is evidence too, so it is written before the command fails."""
    piped = str(options.file) == "-"
    closing, problem = None, None
    if not piped:
        archive.check_replaceable(notary, options.file)
    try:
        closing = notary.checkpoint("exported")
    except (Fault, OSError) as error:
        problem = error
    with contextlib.nullcontext(sys.stdout) if piped else replacing(options.file) as file:
        count = archive.export(notary, file, closing["sequence"] if closing else None)
    if not closing:
        raise UserError(f"Wrote {count} entries, but could not sign them. {problem}")
    print(f"Wrote {count} entries.\n{_describe(closing)}", file=sys.stderr if piped else sys.stdout)


def _archive(notary: CheckpointSigner, options: Namespace) -> None:
    upkeep.run(notary.env)
    first, last = archive.archive(
        notary, options.file, before=options.before, through=options.through
    )
    print(f"Moved entries {first} to {last} into {options.file}. It is their only copy.")


def _describe(entry: Json) -> str:
    return (
        f"Checkpoint: entry {entry['sequence']}, {entry['time']}\n"
        f"Head:       {entry['hash']}\n"
        f"Public key: {entry['key']}"
    )
