"""An operation that an addon declares as a model ``agent.operation.NAME``."""

from ..core.canonical import Json
from ..orm.types import Env, Records
from ..scope.call import Call
from .operation import Change, Operation
from .plan import Plan
from .sections import Section
from .trace import Trace


class Declared(Operation):
    def __init__(self, name: str, model: str, payload: Json) -> None:
        self.name, self.model, self.payload = name, model, payload

    def _change(self, plan: Plan | None = None) -> Change:
        return Change(self.model, self.payload, plan.stored(self.model) if plan else {})

    def title(self, env: Env) -> str:
        return str(env[self.name]._title(self._change()))

    def rehearse(self, call: Call, approved: Plan | None = None) -> Plan:
        return Plan.read(self.model, call.env[self.name]._plan(call, self._change(approved)))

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

    def check_result(self, env: Env, written: list[Records]) -> None:
        env[self.name]._check_result(*written)

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return bool(call.env[self.name]._needs_person(call, self._change(plan)))

    def sections(self, env: Env, plan: Plan) -> list[Section]:
        return list(env[self.name]._review(self._change(plan)))
