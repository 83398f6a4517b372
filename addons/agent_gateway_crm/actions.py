"""The steps that a salesperson takes on a deal."""

from odoo.addons.agent_gateway import api

_BY_NAME = api.schema.text("Its name.")


def _move(call: api.Call, lead: api.Records, stage: str) -> None:
    teams = "team_ids" if api.ODOO_19 else "team_id"
    offered = ["|", (teams, "=", False), (teams, "in", lead.team_id.ids)]
    lead.write({"stage_id": api.choosing.from_table(call, "crm.stage", "stage", stage, offered)})


def _lose(call: api.Call, lead: api.Records, reason: str | None = None) -> None:
    chosen = reason and api.choosing.from_table(call, "crm.lost.reason", "reason", reason)
    lead.action_set_lost(lost_reason_id=chosen or False)


ACTIONS = (
    api.Action(
        name="move",
        label=lambda env: env._("Move to another stage"),
        run=_move,
        fields=("stage_id",),
        arguments=api.schema.arguments({"stage": _BY_NAME}),
    ),
    api.Action(
        name="won",
        label=lambda env: env._("Mark as won"),
        run=lambda _call, lead: lead.action_set_won(),
        fields=("stage_id", "probability"),
    ),
    api.Action(
        name="lost",
        label=lambda env: env._("Mark as lost"),
        run=_lose,
        fields=("active", "lost_reason_id", "stage_id"),
        arguments=api.schema.arguments(optional={"reason": _BY_NAME}),
    ),
)
