"""An operation that an addon declares as a model ``agent.operation.NAME``."""

from ..core.canonical import Json
from ..orm.types import Env, Records
from ..scope.call import Call
from . import watch
from .operation import Change, Operation
from .plan import Plan
from .sections import Section
from .trace import Trace


class Declared(Operation):
    def __init__(self, name: str, model: str, payload: Json) -> None:
        self.name, self.model, self.payload = name, model, payload

    def _change(self, plan: Plan | None = None) -> Change:
        return Change(self.model, self.payload, plan.stored(self.model) if plan else {})

    def title(self, env: Env, plan: Plan) -> str:
        return str(env[self.name]._title(self._change()))

    def rehearse(self, call: Call, approved: Plan | None = None) -> Plan:
        plan = Plan.read(self.model, call.env[self.name]._plan(call, self._change(approved)))
        try:
            with watch.dry_run(call) as trace:
                self.perform(call, plan, trace)
        except watch.NeedsService:  # Its own plan stands, and a person decides on the rest.
            trace.concerns = ["service"]
        plan.messages, plan.concerns = trace.messages, trace.concerns
        return plan

    def rehearse_again(self, call: Call, approved: Plan) -> Plan:
        return self.rehearse(call, approved)

    def lock(self, call: Call, plan: Plan) -> None:
        call.env[self.name]._lock(call, self._change(plan))

    def perform(self, call: Call, plan: Plan, trace: Trace) -> list[Records]:
        return [call.env[self.name]._perform(call, self._change(plan))]

    def show(self, call: Call, plan: Plan) -> Json:
        return dict(call.env[self.name]._show(call, self._change(plan)))

    def check_approver(self, env: Env, plan: Plan) -> None:
        env[self.name]._check_approver(self._change(plan))

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return self.name in env and super().is_intact(env, plan)

    def check_result(self, env: Env, written: list[Records]) -> None:
        env[self.name]._check_result(*written)

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return bool(call.env[self.name]._needs_person(call, self._change(plan)))

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return list(env[self.name]._review(self._change(plan)))
