"""The steps that move a task on."""

from odoo.addons.agent_gateway import api


def _move(call: api.Call, task: api.Records, stage: str) -> None:
    offered = [("project_ids", "in", task.project_id.ids)]
    chosen = api.choosing.from_table(call, "project.task.type", "stage", stage, offered)
    task.write({"stage_id": chosen})


ACTIONS = (
    api.Action(
        name="move",
        label=lambda env: env._("Move to another stage"),
        run=_move,
        fields=("stage_id",),
        arguments=api.schema.arguments({"stage": api.schema.text("Its name.")}),
    ),
    api.Action(
        name="done",
        label=lambda env: env._("Mark as done"),
        run=lambda _call, task: task.write({"state": "1_done"}),
        fields=("state",),
    ),
)
