"""Issuing and revoking keys."""

import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from odoo import fields
from odoo.api import SUPERUSER_ID
from odoo.exceptions import AccessError, UserError
from odoo.tools import SQL

from ..kernel import quotas
from ..kernel.approval import stored
from ..kernel.audit import events
from ..kernel.core import clients
from ..kernel.core.canonical import Json, sha256
from ..kernel.door.callers import PREFIX, of_key
from ..kernel.orm.types import Env, Records
from . import expiry

PREFIX_LENGTH = 12
DEFAULT_DAYS = 90
MAX_DAYS = 3650
OVERLAP = timedelta(days=7)


def check_manager(env: Env) -> None:
    if not (env.su or env.user.has_group("agent_gateway.group_admin")):
        raise AccessError(env._("Only a gateway administrator can manage keys."))


def check_company(env: Env, company: Records) -> None:
    if not (env.is_system() or company in env.user.company_ids):
        raise AccessError(env._("You can only manage agents in your own companies."))


def issue(agent: Records, company: Records, operator: Records, days: int) -> str:
    env = agent.env
    check_manager(env)
    agent.check_access("read")
    # sudo: to check a company and an operator that need not be ticked in the switcher.
    companies, operator = agent.sudo().company_ids, operator and operator.sudo()
    company = (
        company.sudo() if company else (companies & env.ref("base.main_company")) or companies[:1]
    )
    check_company(env, company)
    if company not in companies:
        raise UserError(env._("%s is not one of this agent's companies.", company.name))
    if operator and (operator.share or not operator.active or company not in operator.company_ids):
        raise UserError(env._("The operator must be an active internal user of %s.", company.name))
    if not 1 <= days <= MAX_DAYS:
        raise UserError(env._("A key lasts from 1 to %s days.", MAX_DAYS))
    secret = PREFIX + secrets.token_urlsafe(32)
    key = add(agent, company, operator, days, prefix=secret[:PREFIX_LENGTH])
    # Raw query: the hash is a column that the ORM does not know.
    env.cr.execute(SQL("UPDATE agent_key SET hash = %s WHERE id = %s", sha256(secret), key.id))
    _withdraw_warnings(key)
    return secret


def rotate(key: Records) -> str:
    """A new key with the same company, operator and lifetime. The old one works a little longer."""
    check_manager(key.env)
    key.check_access("read")
    if key.client:
        raise UserError(key.env._("A connection made by signing in renews itself."))
    newest = key
    while newest.successor_id:  # A rotated key's own life has been cut short.
        newest = newest.successor_id
    days = max(round((newest.expires_at - newest.create_date) / timedelta(days=1)), 1)
    secret: str = key.agent_id._issue_key(key.company_id, key.operator_id, days)
    successor = key.search([("prefix", "=", secret[:PREFIX_LENGTH])])
    for old in (key | newest)._gateway_sudo():
        old.successor_id = successor
        if old.is_live and old.expires_at > (end := fields.Datetime.now() + OVERLAP):
            old.expires_at = end
            events.of_key(old, f"rotated, expires {end} UTC")
    return secret


def latest(agent: Records) -> Records:
    """The key that a further one should be like: the newest with an operator, or else any."""
    issued = agent.key_ids.filtered(lambda key: not key.client).sorted("id", reverse=True)
    return (issued.filtered("operator_id") or issued)[:1]


def add(agent: Records, company: Records, operator: Records, days: int, **more: object) -> Records:
    """A key that has no secret yet. Whether it may be issued is for the caller to check."""
    values = {
        "agent_id": agent.id,
        "company_id": company.id,
        "operator_id": operator.id if operator else False,
        "prefix": PREFIX + secrets.token_urlsafe(6),
        "expires_at": fields.Datetime.now() + timedelta(days=days),
    }
    keys = agent.key_ids._gateway_sudo()
    if operator and not keys.search_count([("operator_id", "=", operator.id)], limit=1):
        agent.env.registry.clear_cache()  # Odoo caches a person's menus, which now gain an inbox.
    key = keys.create(values | more)
    events.of_key(key, f"issued, expires {key.expires_at} UTC")
    return key


def revoke(keys: Records, *, keep_proposals: bool = False) -> None:
    check_manager(keys.env)
    keys.check_access("read")
    end(keys, "revoked", keep_proposals=keep_proposals)


def end(keys: Records, event: str, *, keep_proposals: bool = False) -> None:
    """Revoke keys. Whether that is allowed is for the caller to check."""
    for key in keys.filtered(lambda key: not key.revoked)._gateway_sudo():
        key.write({"revoked": True, "keeps_proposals": keep_proposals})
        events.of_key(key, f"{event}, its proposals kept" if keep_proposals else event)
        waiting = [("key_id", "=", key.id), ("state", "in", stored.OPEN)]
        for proposal in () if keep_proposals else key.agent_id.proposal_ids.search(waiting):
            stored.cancel_with_key(proposal)
    _withdraw_warnings(keys)


def record(key: Records, event: str) -> None:
    events.of_key(key, event)


def quota_left(key: Records) -> Json:
    """What is left of the daily quotas that its calls are charged to."""
    if not (caller := of_key(key)):
        return {"rows_left": 0, "writes_left": 0}
    policy = key.agent_id._policy(caller.agent_id, caller.revision)
    left = quotas.remaining(key.env, caller, policy)
    return {
        "rows_left": left["rows_per_day"]["left"],
        "writes_left": left["writes_per_day"]["left"],
    }


def _withdraw_warnings(keys: Records) -> None:
    # As the system user, since the activities are other people's.
    for agent in keys.with_user(SUPERUSER_ID).agent_id:
        expiry.withdraw_old_warnings(agent)


def dialog(agent: Records, key: str, then: Json | None = None) -> Json:
    """Shows a new key once. ``then`` is an action to run when the person is done.

    The browser draws it by itself. A form would send the key back with each request, and Odoo 19
    caches those on disk.
    """
    own = {"agent": agent.name, "url": agent.get_base_url(), "database": agent.env.cr.dbname}
    address = urlsplit(own["url"])
    is_plain = address.scheme == "http" and address.hostname not in (
        "localhost",
        "127.0.0.1",
        "::1",
    )
    shown = {
        "configurations": clients.configurations(**own, key=key),
        "commands": clients.commands(**own, key=key),
        "name": clients.server_name(agent.name),
        "plain_url": is_plain and own["url"],
    }
    return {
        "type": "ir.actions.client",
        "tag": "agent_gateway.show_key",
        "name": agent.env._("The Key Is Shown Once"),
        "target": "new",
        "context": {"default_key": key, "footer": False},
        "params": {**shown, "next": then or False},
    }
