"""Proposing changes for a person to approve, and following them up."""

from typing import Any

from odoo import models

from ..kernel.approval import applying, filing, stored
from ..kernel.core import schema
from ..kernel.core.canonical import Json
from ..kernel.core.errors import invalid
from ..kernel.declarations.tool import Level, tool
from ..kernel.executor import actions, lists, payloads
from ..kernel.scope import choosing
from ..kernel.scope.call import Call
from .records import MODEL

_VALUES = schema.json_text(
    'JSON, as in {"phone":"+1 555 0100"}. Long text takes {"append":text};'
    ' tags take {"add":[ids],"remove":[ids]}.'
)
_REASON = schema.text(max_length=1000)
_PROPOSAL_ID = {"proposal_id": schema.record_id()}
_EDITS = ("write", "create", "after_confirmation")
_WRITES = (*_EDITS, "actions", "chatter.message")
_CHANGES = schema.json_text(
    'JSON list of {"op":"write","model","id","values"}, {"op":"create","model","ref","values"}'
    ' and {"op":"action","model","id","action","arguments"}.'
    ' A value {"ref":NAME} is the record that an earlier step creates.'
)
PROPOSAL = schema.result(
    proposal_id={"type": "integer"},
    op={"type": "string"},
    status={"type": "string"},
    diff={"type": "array", "description": "id and changes {field: {from, to}} of each record"},
    filled_in={"type": "array", "description": "values that Odoo sets besides, for each record"},
    next_step={"type": "integer", "description": "of a long list: the first that is not shown"},
    left_out={"type": "array", "description": "steps that the approver did not take, and why"},
    warnings={"type": "array", "description": "code and message; pass them on to the user"},
    digest={"type": "string"},
    approval_required={"type": "boolean"},
    expires_at={"type": "string"},
    url={"type": "string"},
    next={"type": "string"},
)


class Proposals(models.AbstractModel):
    _name = "agent.pack.proposals"
    _inherit = ["agent.pack"]
    _description = "Agent Pack: Proposals"

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "erp_propose_write": self.env._("Propose new values for records."),
            "erp_propose_create": self.env._("Propose a new record."),
            "erp_propose_changes": self.env._("Propose several changes for one approval."),
            "erp_propose_action": self.env._("Propose a named step, such as winning a deal."),
            "erp_commit": self.env._("Apply an approved proposal."),
            "erp_proposal_status": self.env._("See the decision on a proposal."),
            "erp_withdraw_proposal": self.env._("Take a proposal back."),
        }

    @tool(
        "erp_propose_write",
        title="Propose an edit",
        level=Level.DRAFT,
        needs=("write", "after_confirmation"),
        show="_show_proposal",
        arguments=schema.arguments(
            {"model": MODEL, "values": _VALUES},
            {
                "ids": schema.array(schema.record_id(), max_items=payloads.MAX_RECORDS),
                "name": schema.text(),
                "reason": _REASON,
                "idempotency_key": schema.IDEMPOTENCY_KEY,
            },
        ),
        result=PROPOSAL,
    )
    def _propose_write(
        self, call: Call, model: str, values: Any, reason: str | None = None, **which: Any
    ) -> Json:
        """Propose new values, by ids or name, for a person to approve."""
        if len(which) != 1:
            raise invalid("ids is required, or one record's name as name, but not both.")
        ids = which.get("ids", [])
        if not ids and model in call.policy.grants:  # First, so that a refusal can link to it.
            ids = [choosing.any_record(call.rule_scope(model), which, "ids")]
        values = payloads.request(call, model, values, "write", ids)
        payload: Json = {"ids": sorted(set(ids)), "values": values}
        call.touched(model, call.rule_scope(model).get(payload["ids"]).ids)
        proposal = self.env["agent.proposal"]._propose(call, "write", model, payload, reason=reason)
        return {"proposal_id": proposal.id}

    @tool(
        "erp_propose_create",
        title="Propose a new record",
        level=Level.DRAFT,
        needs=("create",),
        show="_show_proposal",
        arguments=schema.arguments(
            {"model": MODEL, "values": _VALUES, "idempotency_key": schema.IDEMPOTENCY_KEY},
            {"reason": _REASON},
        ),
        result=PROPOSAL,
    )
    def _propose_create(
        self, call: Call, model: str, values: Any, reason: str | None = None
    ) -> Json:
        """Propose a new record. Nothing is created until a person approves at the url."""
        payload = {"values": payloads.request(call, model, values, "create")}
        call.touched(model, [])
        proposal = self.env["agent.proposal"]._propose(
            call, "create", model, payload, reason=reason
        )
        return {"proposal_id": proposal.id}

    @tool(
        "erp_propose_changes",
        level=Level.DRAFT,
        needs=(*_EDITS, "actions"),
        by_name=True,
        show="_show_proposal",
        arguments=schema.arguments(
            {"changes": _CHANGES}, {"reason": _REASON, "idempotency_key": schema.IDEMPOTENCY_KEY}
        ),
        result=PROPOSAL,
    )
    def _propose_changes(self, call: Call, changes: Any, reason: str | None = None) -> Json:
        """Propose up to 200 steps for one approval, which may leave some out."""
        steps = lists.parse(call, changes)
        if not call.is_keyed and any(step["op"] == "create" for step in steps):
            raise invalid("idempotency_key is required, since a step creates a record.")
        call.touched(model := steps[0]["model"], [])
        proposals = self.env["agent.proposal"]
        proposal = proposals._propose(call, "changes", model, {"steps": steps}, reason=reason)
        return {"proposal_id": proposal.id}

    @tool(
        "erp_propose_action",
        level=Level.DRAFT,
        needs=("actions",),
        show="_show_proposal",
        arguments=schema.arguments(
            {"model": MODEL, "action": schema.text("From erp_describe.")},
            {
                "id": schema.record_id(),
                "name": schema.text(),
                "arguments": schema.json_text('By name, as in {"stage":"Qualified"}.'),
                "reason": _REASON,
                "idempotency_key": schema.IDEMPOTENCY_KEY,
            },
        ),
        result=PROPOSAL,
    )
    def _propose_action(self, call: Call, model: str, action: str, **given: Any) -> Json:
        """Propose a named step. Deals: move (stage), won, lost (reason). Tasks: move, done."""
        scope = call.rule_scope(model)
        record_id = choosing.any_record(scope, given)
        payload = actions.request(scope, record_id, action, given.get("arguments"))
        call.touched(model, scope.get(record_id).ids)
        proposals = self.env["agent.proposal"]
        proposal = proposals._propose(call, "action", model, payload, reason=given.get("reason"))
        return {"proposal_id": proposal.id}

    def _show_proposal(self, call: Call, proposal_id: int) -> Json:
        return filing.show(self.env["agent.proposal"], call, proposal_id)

    @tool(
        "erp_commit",
        title="Apply an approved proposal",
        level=Level.DRAFT,
        needs=_WRITES,
        destructive=True,
        arguments=schema.arguments(_PROPOSAL_ID),
        result=schema.result(
            proposal_id={"type": "integer"},
            status={"type": "string"},
            written={"type": "array"},
            written_url={"type": "string", "description": "opens the record, if there is one"},
        ),
    )
    def _commit_proposal(self, call: Call, proposal_id: int) -> Json:
        """Apply an approved proposal."""
        proposal = filing.owned(self.env["agent.proposal"], call, proposal_id)
        call.facts.update(stored.facts(proposal))
        applying.commit(proposal, call)
        call.facts.update(stored.facts(proposal))
        return {
            "proposal_id": proposal.id,
            "status": proposal.state,
            **filing.written(proposal),
            **filing.left_out(proposal),
        }

    @tool(
        "erp_proposal_status",
        level=Level.READ,
        needs=_WRITES,
        arguments=schema.arguments(
            optional={
                **_PROPOSAL_ID,
                "from_step": schema.integer("next_step", minimum=1, maximum=lists.MAX_STEPS),
            }
        ),
        result=schema.page("proposals", "each proposal, with the approver's decision and reason"),
    )
    def _proposal_status(
        self, call: Call, proposal_id: int | None = None, from_step: int = 1
    ) -> Json:
        """The decision on one proposal, or on your recent ones."""
        if proposal_id:
            page = filing.Page(first=from_step)
            shown = [filing.show(self.env["agent.proposal"], call, proposal_id, page)]
            has_more = "next_step" in shown[0]
        elif from_step > 1:
            raise invalid("from_step needs a proposal_id.")
        else:
            size = min(call.page_size(None), 20)
            recent = filing.recent(self.env["agent.proposal"], call, size + 1)
            shown = [filing.for_agent(proposal, call) for proposal in recent[:size]]
            has_more = len(recent) > size
        call.rows_read += sum(len(proposal["diff"]) for proposal in shown)
        return {"proposals": shown, "returned": len(shown), "has_more": has_more}

    @tool(
        "erp_withdraw_proposal",
        level=Level.DRAFT,
        needs=_WRITES,
        arguments=schema.arguments(_PROPOSAL_ID),
        result=PROPOSAL,
    )
    def _withdraw_proposal(self, call: Call, proposal_id: int) -> Json:
        """Take back a waiting proposal."""
        filing.withdraw(filing.owned(self.env["agent.proposal"], call, proposal_id))
        return self._show_proposal(call, proposal_id)
