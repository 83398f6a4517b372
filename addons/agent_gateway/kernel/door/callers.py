"""From a key to its caller. Nothing is cached, so a revocation or a stop holds at once."""

from datetime import timedelta

import pytz
from odoo import fields
from odoo.tools import SQL

from ..core.canonical import Json, sha256
from ..orm.types import Env, Records
from ..scope.caller import Caller
from .settings import OFF, STOP_CALLS, STOP_WRITES

PREFIX = "oag_"
_KEYS = SQL.identifier("agent_key")


def of_request(env: Env, request: Json) -> Caller | None:
    secret = request.get("key")
    if not (isinstance(secret, str) and secret.isascii()):
        return None
    if secret.startswith(PREFIX):
        return _find(env, SQL("k.hash = %s", sha256(secret)))
    found: Caller | None = env["agent.credential"]._caller(secret, request.get("resource"))
    return found


def of_row(env: Env, key: SQL) -> Caller | None:
    """From a subquery that gives at most one row with the columns of a key."""
    return _find(env, SQL("TRUE"), key)


def of_key(key: Records) -> Caller | None:
    key.env.flush_all()
    return _find(key.env, SQL("k.id = %s", key.id or 0))


def keyless(
    env: Env, agent_id: int, company_id: int, operator_id: int | None, client: str | None = None
) -> Caller | None:
    """The caller that a new key would be, or with ``client`` a new connection."""
    env.flush_all()
    imagined = SQL(
        """(SELECT 0 AS id, NULL AS prefix, %s::text AS client, %s AS expires_at,
                   FALSE AS revoked, %s AS agent_id, %s AS company_id,
                   %s::integer AS operator_id)""",
        client or None,
        fields.Datetime.now() + timedelta(days=1),
        *(agent_id, company_id, operator_id or None),
    )
    return of_row(env, imagined)


def _find(env: Env, condition: SQL, keys: SQL = _KEYS) -> Caller | None:
    # Raw query: a key's hash is a column that the ORM does not know, and no user is known yet.
    # With the users joined in as well, PostgreSQL would take twice as long to plan it.
    env.cr.execute(
        SQL(
            """
            SELECT k.id AS key_id, k.prefix AS key, k.expires_at, k.revoked IS TRUE AS revoked,
                   a.id AS agent_id, a.name AS agent, a.revision, a.user_id,
                   a.is_internal_on_purpose IS TRUE AS is_internal_on_purpose,
                   a.paused IS TRUE OR NOT (a.active AND c.active AND EXISTS (
                       SELECT FROM res_users WHERE id = a.user_id AND active
                   )) AS paused,
                   c.id AS company_id, c.name AS company, c.parent_path AS company_path,
                   c.agent_calls_per_minute AS company_calls_per_minute,
                   k.operator_id, k.client,
                   ARRAY(SELECT key FROM ir_config_parameter
                          WHERE key IN %s AND lower(value) NOT IN %s) AS switches
              FROM %s k
              JOIN agent_agent a ON a.id = k.agent_id
              JOIN res_company c ON c.id = k.company_id
             WHERE %s
            """,
            *((STOP_CALLS, STOP_WRITES), OFF, keys, condition),
        )
    )
    row = env.cr.dictfetchone()
    return Caller(**row, **_operator_of(env, row)) if row else None


def _operator_of(env: Env, row: Json) -> Json:
    if not row["operator_id"]:
        return {"operator": None, "operator_present": True}
    # Raw query: no user is known yet, and an operator's departure must hold at once.
    env.cr.execute(
        """
        SELECT login AS operator, active AND share IS NOT TRUE AND EXISTS (
                   SELECT FROM res_company_users_rel WHERE user_id = u.id AND cid = %s
               ) AS operator_present,
               (SELECT ARRAY[name, lang, tz] FROM res_partner WHERE id = u.partner_id) AS contact
          FROM res_users u WHERE id = %s
        """,
        [row["company_id"], row["operator_id"]],
    )
    if not (found := env.cr.dictfetchone()):
        return {"operator": None, "operator_present": False}
    name, lang, zone = found.pop("contact")
    own = {"lang": lang, "timezone": zone if zone in pytz.all_timezones_set else None}
    return {**found, "operator_name": name, **(own if row["client"] else {})}
