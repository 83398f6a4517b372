"""Codes and tokens, and the connection that they hang from, which is a key of the agent."""

import secrets
from dataclasses import replace
from datetime import timedelta

from odoo import fields
from odoo.addons.agent_gateway.api import Caller, Env, Json, Records, callers, keys, sha256
from odoo.api import SUPERUSER_ID
from odoo.tools import SQL

from . import addresses

LIFE = {"code": timedelta(minutes=5), "access": timedelta(hours=1), "refresh": timedelta(days=90)}
GRACE = timedelta(seconds=30)
"""For this long a used refresh token works whatever became of its successor."""
STALE = timedelta(hours=1)
"""For this long it is taken for the old copy of a second window, and not for a thief's."""
_PREFIXES = {"access": "oagt_", "refresh": "oagr_", "client": "oags_"}
_WHOSE = ("client_id", "agent_id", "company_id", "user_id", "audience", "key_id")


def new_secret(kind: str) -> str:
    return _PREFIXES[kind] + secrets.token_urlsafe(32)


def store(env: Env, kind: str, secret: str, values: Json) -> None:
    own = {"kind": kind, "hash": sha256(secret), "expires_at": fields.Datetime.now() + LIFE[kind]}
    env["agent.oauth.token"]._gateway_sudo().create(values | own)


def _find(client: Records, secret: str) -> Records:
    own = [("hash", "=", sha256(secret)), ("client_id", "=", client.id)]
    # As the system user, whom the audit then names: nobody is signed in at these endpoints.
    return client.env["agent.oauth.token"].with_user(SUPERUSER_ID)._gateway_sudo().search(own)


def present(client: Records, kind: str, secret: str) -> Records:
    """The code or refresh token, if it is good. One that comes again may be stolen."""
    token, now = _find(client, secret).filtered(lambda t: t.kind == kind), fields.Datetime.now()
    if not token.used_at or (kind == "refresh" and _may_repeat(token)):
        return token.filtered(lambda token: token.expires_at > now)
    if kind == "code" or token.used_at + STALE < now:
        what = "code" if kind == "code" else "refresh token"
        keys.end(token.key_id, f"revoked, as its {what} was used twice")
    elif not token.was_refused:
        token.was_refused = True
        keys.record(token.key_id, "a used refresh token came back, and was refused")
    return token.browse()


def _may_repeat(token: Records) -> bool:
    """The answer to a refresh may have been lost, or have reached only one of two windows."""
    if token.used_at + GRACE >= fields.Datetime.now():
        return True
    successors = token.search([("parent_id", "=", token.id)])
    return bool(successors) and not any(successors.mapped("used_at"))


def still_holds(token: Records) -> bool:
    is_open = not token.key_id or token.key_id.is_live
    return is_open and token.company_id in token.agent_id._companies_for(token.user_id)


def exchange(token: Records, access: str, refresh: str) -> None:
    """Use up a code or a refresh token.

    Both branches write a row that a simultaneous exchange writes too, so Odoo repeats the later
    request, which then sees this one.
    """
    now = fields.Datetime.now()
    if token.kind == "code":
        # sudo: the audit names the person, who has no right to write a key.
        agent = token.agent_id.with_user(token.user_id).sudo()
        own = {"client": token.client_id.name, "oauth_client_id": token.client_id.id}
        own["consent"] = token.consent
        key = keys.add(agent, token.company_id, token.user_id, LIFE["refresh"].days, **own)
        token.write({"key_id": key.id, "used_at": now})
    elif not token.used_at:
        # A repeat may have left a twin, which must not go on as a line of its own.
        unused = [("key_id", "=", token.key_id.id), ("kind", "=", "refresh")]
        token.search([*unused, ("used_at", "=", False)]).used_at = now
    token.key_id.write({"expires_at": now + LIFE["refresh"], "renewed_at": now})
    [whose] = token.read(list(_WHOSE), load=None)
    shared = {name: whose[name] for name in _WHOSE}
    store(token.env, "access", access, shared)
    store(token.env, "refresh", refresh, {**shared, "parent_id": token.id})


def end_all(people: Records, event: str) -> None:
    """End their connections, and take back the codes that would become new ones."""
    if not (people and people.pool.ready):  # During an upgrade the tables may lack columns.
        return
    env, unused = people.env, [("user_id", "in", people.ids), ("key_id", "=", False)]
    env["agent.oauth.token"]._gateway_sudo().search(unused).unlink()
    theirs = [("operator_id", "in", people.ids), ("client", "!=", False), ("revoked", "=", False)]
    if connections := env["agent.key"]._gateway_sudo().search(theirs):
        keys.end(connections, event)


def revoke(client: Records, secret: str) -> None:
    """A client signs out. What it proposed is still the person's wish."""
    keys.end(_find(client, secret).key_id, "revoked by its client", keep_proposals=True)


def caller(env: Env, secret: str, resource: object) -> Caller | None:
    """Who holds an access token. At another bridge than its own, nobody does."""
    if not secret.startswith(_PREFIXES["access"]):
        return None
    # Raw query: no user is known yet, and a token must cost no more queries than a key.
    key = SQL(
        """(SELECT k.id, k.prefix, k.client, k.revoked, k.agent_id, k.company_id, k.operator_id,
                   LEAST(k.expires_at, t.expires_at) AS expires_at
              FROM agent_oauth_token t JOIN agent_key k ON k.id = t.key_id
             WHERE t.hash = %s AND t.audience IN %s LIMIT 1)""",
        *(sha256(secret), addresses.audiences(resource)),
    )
    if found := callers.of_row(env, key):
        allowed = env["agent.agent"]._sign_in_groups(found.agent_id, found.revision)
        if allowed.isdisjoint(env(user=found.operator_id).user._get_group_ids()):
            return replace(found, operator_present=False)
    return found
