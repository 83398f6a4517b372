"""``issue-key`` and ``revoke-key``."""

from argparse import Namespace
from typing import Any

from odoo.exceptions import UserError
from odoo.tools import escape_psql

from ..admin.keys import DEFAULT_DAYS, PREFIX_LENGTH, revoke
from ..kernel.core.text import quote, suggest
from ..kernel.orm.types import Env, Records


def declare(subcommands: Any) -> None:
    parser = subcommands.add_parser("issue-key", help="print a new key", allow_abbrev=False)
    parser.add_argument("agent")
    parser.add_argument("--operator", metavar="LOGIN")
    parser.add_argument("--company", metavar="NAME")
    parser.add_argument("--days", type=int, default=DEFAULT_DAYS)
    parser.set_defaults(run=_issue)
    parser = subcommands.add_parser("revoke-key", help="revoke a key at once", allow_abbrev=False)
    parser.add_argument("prefix", help=f"its first {PREFIX_LENGTH} characters, or all of it")
    parser.add_argument(
        "--keep-proposals", action="store_true", help="do not cancel those that are waiting"
    )
    parser.set_defaults(run=_revoke)


def find(model: Records, field: str, name: str | None, kind: str) -> Records:
    if name is None:
        return model
    found = model.search([(field, "=", name)]) or model.search(
        [(field, "=ilike", escape_psql(name))]
    )
    if len(found) != 1:
        raise UserError(
            f"There is no {kind} {quote(name)}.{suggest(name, model.search([]).mapped(field))}"
        )
    return found


def _issue(env: Env, options: Namespace) -> None:
    key = find(env["agent.agent"], "name", options.agent, "agent")._issue_key(
        find(env["res.company"], "name", options.company, "company"),
        find(env["res.users"], "login", options.operator, "user"),
        options.days,
    )
    env.cr.commit()
    print(key)


def _revoke(env: Env, options: Namespace) -> None:
    prefix = options.prefix.strip()[:PREFIX_LENGTH]
    keys = env["agent.key"].search([("prefix", "=like", escape_psql(prefix) + "%")])
    if not prefix or len(keys) != 1:
        raise UserError(f"{len(keys)} keys begin with {quote(prefix)}. Name exactly one.")
    revoke(keys, keep_proposals=options.keep_proposals)
    print(f"Revoked {keys.prefix} of {keys.agent_id.name}.")
