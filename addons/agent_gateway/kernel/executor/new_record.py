"""The operation of a tool that creates one record from fields of its own, such as a lead."""

from ..core.canonical import Json
from ..orm.types import Env, Records
from ..scope.call import Call
from . import diffs, form, snapshots, steps, writing
from .operation import Operation, check_created, model_label, names_what_exists
from .plan import Entry, Plan, Step
from .references import Born
from .trace import Trace


class NewRecord(Operation[Call]):
    """Its payload has ``values``, as the ORM takes them. It is made at once where it can be."""

    diffs_fields = can_be_foreseen = True

    def __init__(self, model: str, payload: Json) -> None:
        self.model, self.payload = model, payload
        self.step = Step("create", model, payload["values"])

    def fixed_values(self, call: Call) -> Json:
        """What the tool sets besides, whatever the agent asks."""
        return {}

    def may_be_direct(self, call: Call) -> bool:
        return True

    def needs_person(self, call: Call, plan: Plan) -> bool:
        return True

    def check(self, call: Call) -> None:
        call.scope(self.model).check("create")

    def run(self, call: Call, trace: Trace) -> list[Records]:
        given = {**self.step.values, **self.fixed_values(call)}
        record = form.create(call, self.model, given, self.step.values)
        trace.about("create", record, self.step.values)
        return [record]

    def describe(self, call: Call, written: list[Records]) -> Plan:
        # sudo: these values go into the plan, and from there only to those who may read them.
        [stored] = snapshots.take(written[0].sudo(), self.step.values).values()
        plan = Plan([Entry(model=self.model, id=None, changes=snapshots.changes({}, stored))])
        [held] = writing.editable_values(written[0]).values()
        steps.describe_new(plan, written[0], self.step, Born(), held)
        return plan

    def foresee(self, call: Call) -> Plan:
        given = {**self.step.values, **self.fixed_values(call)}
        steps.foresee_new(plan := Plan(diff=[]), call, self.step, given)
        return plan

    def title(self, env: Env, plan: Plan) -> str:
        return f"{model_label(env, self.model)} (+1)"

    def show(self, call: Call, plan: Plan) -> Json:
        return {"diff": diffs.masked(call.scope(self.model), self.step.values, plan.diff)}

    def is_intact(self, env: Env, plan: Plan) -> bool:
        return names_what_exists(env, plan.diff)

    def check_result(self, env: Env, written: list[Records]) -> None:
        check_created(env, written[0])
