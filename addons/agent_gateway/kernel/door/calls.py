"""An agent's call, from its key to its reply. It commits and rolls back the cursor that it gets."""

import logging

import psycopg2
from odoo import release

from .. import quotas
from ..core.canonical import Json, compact
from ..core.errors import Refusal
from ..declarations.installed import installed
from ..declarations.tool import Level
from ..orm.types import Env
from ..scope.caller import Caller
from . import callers, gates, onward, recorder, summary
from .attempt import Attempt
from .running import Run, roll_back

_logger = logging.getLogger(__name__)


def serve(
    env: Env, attempt: Attempt, caller: Caller | None, sent: object, *, is_rehearsal: bool = False
) -> str:
    """Every gate of a call, in order."""
    attempt.caller = caller
    try:
        admitted = gates.admit(env, caller, attempt.tool)
        policy, tool = admitted.policy, admitted.tool
        attempt.allowances = quotas.check_calls(env, admitted.caller, policy, tool.name)
        attempt.policy = policy
        arguments = tool.arguments.parse(sent)
        secret = env["agent.secret"]._get()
        attempt.summary = summary.summarise(arguments, tool.arguments.schema, policy, secret)
        attempt.target = summary.target(env, attempt.tool, arguments)
        run = Run(env, attempt, admitted, arguments)
        writing = run.rehearse if is_rehearsal else run.write
        reply = writing() if tool.level is Level.DRAFT else run.read()
    except Exception as error:
        if caller:
            attempt.target = summary.target(env, attempt.tool, sent)
        return _refuse(env, attempt, error, sent)
    if refusal := recorder.outcome(env, attempt):
        return compact({"refusal": refusal.reply(attempt.id)})
    return f'{{"result":{reply}}}'


def call_tool(env: Env, request: Json) -> str:
    attempt = Attempt(tool=request.get("tool"), session=request.get("session"))
    return serve(env, attempt, callers.of_request(env, request), request.get("arguments"))


def hello(env: Env, request: Json) -> str:
    return _inform(env, request, "hello")


def list_tools(env: Env, request: Json) -> str:
    return _inform(env, request, "list_tools")


METHODS = {method.__name__: method for method in (hello, list_tools, call_tool)}


def _inform(env: Env, request: Json, method: str) -> str:
    """The two methods that return no business data. Only their refusals are recorded."""
    attempt = Attempt(tool=method, session=request.get("session"))
    try:
        attempt.caller = callers.of_request(env, request)
        caller, policy = gates.authenticate(env, attempt.caller)
    except Exception as error:
        return _refuse(env, attempt, error)
    if method == "list_tools":
        tools = installed(env).tools
        return compact({"result": {"tools": [tools[name].published() for name in policy.tools]}})
    greeting = {
        # sudo: the addon's own version number.
        "addon_version": env["ir.module.module"].sudo()._get("agent_gateway").latest_version,
        "odoo_version": release.serie,
        "agent": caller.agent,
        "company": caller.company,
        "operator": caller.operator,
        "key_expires_at": f"{caller.expires_at.isoformat()}+00:00",
        "tools": len(policy.tools),
    }
    return compact({"result": greeting})


def _refuse(env: Env, attempt: Attempt, error: Exception, sent: object = None) -> str:
    if isinstance(error, Refusal):
        refusal = error
        if error.__cause__:
            _logger.info("Call %s was refused after: %r", attempt.id, error.__cause__)
    else:
        _logger.error("Call %s failed", attempt.id, exc_info=error)
        refusal = Refusal("internal_error", "Odoo failed. Its log has the details, by call_id.")
    try:
        roll_back(env)
        onward.add_link(env, attempt, refusal, sent)
        if refusal.withheld or refusal.wanted:
            env["agent.explanation"]._keep(attempt.id, refusal)
            env.cr.commit()
    except psycopg2.Error:
        # The commit may have gone through. Reconciliation will record which it was.
        message = "The database went away. Repeat the call with the same idempotency key."
        return compact({"refusal": Refusal("odoo_unreachable", message).reply(attempt.id)})
    refusal = recorder.outcome(env, attempt, refusal) or refusal
    return compact({"refusal": refusal.reply(attempt.id)})
