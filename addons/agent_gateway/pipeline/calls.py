"""The pipeline: the gates that every call passes, in order."""

import itertools
import json
import logging
import random
import time

import psycopg2
from odoo import fields, models, release
from odoo.tools import SQL

from .. import compat
from ..agents.identity import FORBIDDEN_GROUPS
from ..core.canonical import Json, compact
from ..core.errors import Refusal, Settled
from ..core.text import quote, suggest
from ..declarations.tool import Level, Tool
from ..policy.compiled import Policy
from ..scope import faults
from ..scope.call import Call
from ..scope.caller import Caller
from .recorder import Attempt
from .summary import summarise

_logger = logging.getLogger(__name__)

MAX_REPLY = 1_048_576
MAX_TRIES = 8
DEFAULT_TIMEOUT_SECONDS = 20


class Gateway(models.AbstractModel):
    """Its methods commit and roll back, so they need a cursor of their own."""

    _name = "agent.gateway"
    _description = "Agent Gateway"

    def _call_tool(self, request: Json) -> str:
        attempt = Attempt(tool=request.get("tool"), session=request.get("session"))
        caller = self.env["agent.key"]._caller_of(request.get("key"))
        return self._serve(attempt, caller, request.get("arguments"))

    def _serve(self, attempt: Attempt, caller: Caller | None, sent: object) -> str:
        recorder = self.env["agent.recorder"]
        try:
            caller, policy = self._authenticate(attempt, caller)
            tool = self._admit(attempt, caller, policy)
            arguments = tool.arguments.parse(sent)
            secret = self.env["agent.secret"]._get()
            attempt.summary = summarise(arguments, tool.arguments.schema, policy, secret)
            if tool.level is Level.DRAFT:
                recorder._intent(attempt)
            reply = self._run(attempt, caller, policy, tool, arguments)
        except Exception as error:
            return self._refuse(attempt, error)
        if refusal := recorder._outcome(attempt):
            return compact({"refusal": refusal.reply(attempt.id)})
        return f'{{"result":{reply}}}'

    def _hello(self, request: Json) -> str:
        return self._inform(request, "hello")

    def _list_tools(self, request: Json) -> str:
        return self._inform(request, "list_tools")

    def _inform(self, request: Json, method: str) -> str:
        """The two methods that return no business data. Only their refusals are recorded."""
        attempt = Attempt(tool=method, session=request.get("session"))
        try:
            found = self.env["agent.key"]._caller_of(request.get("key"))
            caller, policy = self._authenticate(attempt, found)
        except Exception as error:
            return self._refuse(attempt, error)
        if method == "list_tools":
            tools = self.env["agent.tools"]._all()
            return compact({"result": {"tools": [tools[n].published() for n in policy.tools]}})
        hello = {
            # sudo: the addon's own version number.
            "addon_version": self.env["ir.module.module"].sudo()._get(self._module).latest_version,
            "odoo_version": release.serie,
            "agent": caller.agent,
            "company": caller.company,
            "operator": caller.operator,
            "key_expires_at": f"{caller.expires_at.isoformat()}+00:00",
            "tools": len(policy.tools),
        }
        return compact({"result": hello})

    def _authenticate(self, attempt: Attempt, caller: Caller | None) -> tuple[Caller, Policy]:
        if caller is None:
            message = "This is not a key of this database's gateway. Issue one on the agent's form."
            raise Refusal("unauthenticated", message, cause="unknown_key")
        attempt.caller = caller
        if caller.revoked:
            message = "This key was revoked. Ask an administrator for a new one."
            raise Refusal("unauthenticated", message, cause="revoked_key")
        if caller.expires_at <= fields.Datetime.now():
            message = f"This key expired on {caller.expires_at:%Y-%m-%d}. Ask for a new one."
            raise Refusal("unauthenticated", message, cause="expired_key")
        if caller.paused or self._setting("stop_calls"):
            raise Refusal("paused", "An administrator has paused this agent. Tell the user.")
        policy: Policy = self.env["agent.agent"]._policy(caller.agent_id, caller.revision)
        if caller.company_id not in policy.company_ids or not caller.operator_present:
            message = "This key's company or operator is no longer allowed. Ask for a new key."
            raise Refusal("unauthenticated", message, cause="revoked_key")
        if any(map(self.env(user=caller.user_id).user._has_group, FORBIDDEN_GROUPS)):
            message = "This agent's Odoo user has administrative rights, which must be removed."
            raise Refusal("policy_denied", message)
        return caller, policy

    def _admit(self, attempt: Attempt, caller: Caller, policy: Policy) -> Tool:
        tool = self._granted(attempt.tool, policy)
        attempt.allowances = self.env["agent.counter"]._check_calls(caller, policy, tool.name)
        attempt.policy = policy
        return tool

    def _granted(self, name: str, policy: Policy) -> Tool:
        tool: Tool | None = self.env["agent.tools"]._all().get(name)
        if tool is None:
            message = f"There is no tool {quote(name)}.{suggest(name, policy.tools)}"
            raise Refusal("unknown_tool", f"{message} Use only the tools that are listed.")
        if name not in policy.tools:
            raise Refusal("policy_denied", f"This agent may not use {name}. Tell the user.")
        if tool.level is Level.DRAFT and self._setting("stop_writes"):
            raise Refusal("paused", "An administrator has stopped all writes by agents.")
        return tool

    def _run(
        self, attempt: Attempt, caller: Caller, policy: Policy, tool: Tool, arguments: Json
    ) -> str:
        """One transaction, begun again after a conflict. Odoo's retry would repeat the intent."""
        for tries in itertools.count(1):
            call = Call(self.env, caller, policy, attempt.id)
            attempt.facts = call.facts
            compat.flush_as(call.env)
            try:
                with faults.explained(call):
                    self._limit_time()
                    if tool.level is Level.DRAFT:
                        reply = self._write_once(call, tool, arguments)
                        attempt.rows_read, attempt.committed = call.rows_cleared, True
                        return reply
                    try:
                        return self._encode(call, self._invoke(call, tool.method, arguments))
                    finally:
                        attempt.rows_read = call.facts["row_count"] = call.rows_read
            except faults.CONFLICTS:
                if tries == MAX_TRIES:
                    break
                self._roll_back()
                time.sleep(random.uniform(0, 0.005 * 2**tries))
        raise Refusal("timeout", "These records are busy. Try again in a moment.")

    def _write_once(self, call: Call, tool: Tool, arguments: Json) -> str:
        receipt = self.env["agent.receipt"]._claim(call, tool.name, arguments)
        if receipt.call_id != call.id:
            return self._replay(call, tool, receipt)
        given = {name: value for name, value in arguments.items() if name != "idempotency_key"}
        call.tool = tool.name
        try:
            kept = self._invoke(call, tool.method, given)
        except Settled as refusal:
            receipt._complete({**call.facts, "status": "refused", "error": refusal.code})
            self._commit(receipt)
            raise
        call.flush()
        shown = {**self._invoke(call, tool.show, kept), "replayed": False} if tool.show else kept
        reply = self._encode(call, shown)
        receipt._complete({**call.facts, "status": "ok"}, kept=compact(kept), reply=reply)
        call.flush()
        self._commit(receipt)
        return reply

    def _commit(self, receipt: models.BaseModel) -> None:
        """Odoo's commit also raises when a hook fails after it, such as one that sends mail. The
        write then stands, and must be neither tried again nor recorded as refused."""
        try:
            self.env.cr.commit()
        except Exception:
            self.env.cr.rollback()
            if not receipt.exists():
                raise
            _logger.exception("A step after the commit of call %s failed", receipt["call_id"])

    def _replay(self, call: Call, tool: Tool, receipt: models.BaseModel) -> str:
        """The first reply if the policy is the same and it holds no proposal, else today's view."""
        shown = self._invoke(call, tool.show or "", json.loads(receipt["kept"]))
        if receipt["revision"] == call.policy.revision and "proposal" not in call.facts:
            shown = json.loads(receipt["reply"])
        call.facts["status"] = "replayed"
        return self._encode(call, {**shown, "replayed": True})

    def _invoke(self, call: Call, method: str, arguments: Json) -> Json:
        return getattr(call.env["agent.tools"], method)(call, **arguments)

    def _encode(self, call: Call, result: Json) -> str:
        reply = compact({**result, "company": call.company})
        if len(reply) > MAX_REPLY:
            raise Refusal("too_large", "The reply would exceed 1 MB. Ask for fewer rows or fields.")
        return reply

    def _refuse(self, attempt: Attempt, error: Exception) -> str:
        if isinstance(error, Refusal):
            refusal = error
            if error.__cause__:
                _logger.info("Call %s was refused after: %r", attempt.id, error.__cause__)
        else:
            _logger.error("Call %s failed", attempt.id, exc_info=error)
            refusal = Refusal("internal_error", "Odoo failed. Its log has the details, by call_id.")
        try:
            self._roll_back()
        except psycopg2.Error:
            # The commit may have gone through. Reconciliation will record which it was.
            message = "The database went away. Repeat the call with the same idempotency key."
            return compact({"refusal": Refusal("odoo_unreachable", message).reply(attempt.id)})
        refusal = self.env["agent.recorder"]._outcome(attempt, refusal) or refusal
        return compact({"refusal": refusal.reply(attempt.id)})

    def _roll_back(self) -> None:
        self.env.cr.rollback()
        if self.pool.cache_invalidated:
            self.pool.clear_cache(*self.pool.cache_invalidated)

    def _limit_time(self) -> None:
        seconds = float(self._setting("timeout_seconds") or DEFAULT_TIMEOUT_SECONDS)
        # Raw query: a PostgreSQL setting, which ends with the transaction.
        self.env.cr.execute(SQL("SET LOCAL statement_timeout = %s", max(int(seconds * 1000), 1)))

    def _setting(self, name: str) -> str | None:
        # sudo: the gateway's own configuration.
        value = self.env["ir.config_parameter"].sudo().get_param(f"agent_gateway.{name}")
        return None if not value or value.lower() in ("false", "0") else str(value)
