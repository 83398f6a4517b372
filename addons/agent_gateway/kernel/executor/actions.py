"""The operation behind ``erp_propose_action``: a step that a profile declares."""

from ..core.arguments import Arguments
from ..core.canonical import Json
from ..core.errors import Wanted, invalid, never_possible, not_in_policy
from ..core.masks import REDACTED
from ..core.text import quote, suggest
from ..declarations.profile import LEVEL_2_STEPS, Action
from ..orm.types import Env, Records
from ..policy import meaning
from ..scope.call import Call
from ..scope.scope import Scope
from . import diffs, guards, notices, snapshots
from .operation import Operation, model_label, names_what_exists
from .plan import Entry, Plan
from .sections import Caution
from .trace import Trace


def granted(scope: Scope, name: str) -> Action:
    if name in scope.grant.actions:
        return meaning.actions(scope.model)[name]
    if LEVEL_2_STEPS.intersection(name.split("_")):
        raise never_possible(f"{quote(name)} would confirm, deliver, invoice, pay or delete.")
    grant, exists = scope.grant, name in meaning.actions(scope.model)
    raise not_in_policy(
        f"This agent has no action {quote(name)} on {grant.model}."
        f"{suggest(name, grant.actions)} Allowed: {', '.join(grant.actions) or 'none'}.",
        Wanted("actions", grant.model, name) if exists else None,
    )


def request(scope: Scope, record_id: int, name: str, sent: object) -> Json:
    action = granted(scope, name.strip().lower())
    return {
        "id": record_id,
        "action": action.name,
        "arguments": Arguments(action.arguments).parse(sent),
    }


class NamedAction(Operation[Call]):
    diffs_fields = True

    def __init__(self, model: str, payload: Json) -> None:
        self.model, self.id = model, payload["id"]
        self.name, self.arguments = payload["action"], payload["arguments"]

    def title(self, env: Env, plan: Plan) -> str:
        label = meaning.actions(env[self.model])[self.name].label(env)
        return f"{model_label(env, self.model)}: {label}"

    def lock(self, call: Call) -> None:
        snapshots.lock(call.rule_scope(self.model).get(self.id))

    def check(self, call: Call) -> None:
        scope = call.rule_scope(self.model)
        action, record = granted(scope, self.name), scope.model.browse(self.id)
        scope.check("write", record)
        guards.check_itself(record, action.fields)

    def run(self, call: Call, trace: Trace) -> list[Records]:
        scope = call.rule_scope(self.model)
        action, record = granted(scope, self.name), scope.model.browse(self.id)
        action.run(call, record, **self.arguments)
        trace.about(action.name, record, action.fields)
        return [record]

    def describe(self, call: Call, written: list[Records]) -> Plan:
        names = granted(call.rule_scope(self.model), self.name).fields
        # sudo: these values go into the plan, and from there only to those who may read them.
        [stored] = snapshots.take(written[0].sudo(), names).values()
        return Plan([Entry(model=self.model, id=self.id, changes=snapshots.changes({}, stored))])

    def check_request(self, call: Call, plan: Plan) -> None:
        changes, scope = plan.diff[0]["changes"], call.rule_scope(self.model)
        if all(scope.shows(name) and both["from"] == both["to"] for name, both in changes.items()):
            raise invalid("This record is there already, so there is nothing to propose.")

    def show(self, call: Call, plan: Plan) -> Json:
        scope = call.rule_scope(self.model)
        visible = scope.with_archived().among([self.id])
        names = (name for name in plan.diff[0]["changes"] if name in scope.readable)
        diff = diffs.masked(scope, dict.fromkeys(names, REDACTED), plan.diff if visible else [])
        warnings = notices.removed_activities(plan)
        return {"action": self.name, "diff": diff, **({"warnings": warnings} if warnings else {})}

    def caution(self, env: Env, warning: Json) -> Caution | None:
        return None  # The page lists each activity that is deleted.

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return names_what_exists(env, plan.diff) and self.name in meaning.actions(env[self.model])
