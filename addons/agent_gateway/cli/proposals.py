"""``pending``."""

from argparse import Namespace
from typing import Any

from odoo import fields

from ..admin import review
from ..kernel.orm.types import Env
from ..kernel.scope.call import record_url


def declare(subcommands: Any) -> None:
    parser = subcommands.add_parser("pending", help="list the proposals that wait for a person")
    parser.set_defaults(run=_pending)


def _pending(env: Env, options: Namespace) -> None:
    waiting = [("state", "=", "pending"), ("expires_at", ">", fields.Datetime.now())]
    proposals = env["agent.proposal"].search(
        [*waiting, ("approval_required", "=", True)], order="id"
    )
    for proposal in proposals:
        shown = review.values(proposal)
        print(
            f"#{proposal.id} {proposal.name} by {proposal.agent_id.name}, {proposal.time_left} left"
        )
        for section in shown["sections"]:
            print(f"  {_line(section.title)}")
            for row in section.rows:
                print(f"    {row.label}: {_line(row.old)} -> {_line(row.new)}")
        if shown["reason"]:
            print(f"  The agent's own words: {_line(shown['reason'])}")
        print(f"  {record_url(proposal)}")
    if not proposals:
        print("No proposal is waiting.")


def _line(text: str | None) -> str:
    """A value cannot start a line of its own and pass for another row."""
    return text.replace("\n", "\\n") if text else "(empty)"
