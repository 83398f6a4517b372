"""Entries about people's actions, on their way to the chain.

An entry is posted in the transaction of the action, so both are committed or neither is. It joins
the chain right after that commit, or by the scheduled job if the process dies first.
"""

import json
import logging
from functools import partial

import psycopg2

from ..core.canonical import Json, compact
from ..orm.types import Env
from . import store

_logger = logging.getLogger(__name__)


def post(env: Env, facts: Json) -> None:
    actor = env.user.login if env.uid else None
    env["agent.audit.outbox"]._gateway_sudo().create({"facts": compact({"actor": actor, **facts})})
    after_commit = env.cr.postcommit
    if not after_commit.data.get(__name__):
        after_commit.data[__name__] = True
        after_commit.add(partial(_deliver_or_leave, env))


def _deliver_or_leave(env: Env) -> None:
    try:
        deliver(env)
    except psycopg2.Error:
        _logger.exception("Audit entries stay in the outbox until the next scheduled run")


def deliver(env: Env) -> None:
    with env.registry.cursor() as cr:
        head = store.lock(cr)
        waiting = env(cr=cr)["agent.audit.outbox"]._gateway_sudo().search([])
        store.insert(cr, head, [json.loads(row.facts) for row in waiting])
        waiting.unlink()
