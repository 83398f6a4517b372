"""Why a proposal was not or cannot be applied, in a person's words. The agent has its own."""

from ..orm.types import Env
from ..scope.faults import WITHHELD


def sentence(env: Env, reason: str, told: str) -> str:
    """``told`` is the agent's message, which is used only where it is Odoo's own sentence."""
    if reason == "odoo":
        return str(env._("Odoo refuses this change: %s", told.removesuffix(f" ({WITHHELD})")))
    busy = env._("The records or the database are busy. Try again in a moment.")
    known = {
        "stale": env._("The data changed after the proposal was made."),
        "rows": env._(
            "Odoo would now do something with the ticked rows that this page does not show."
        ),
        "replaced": env._("The agent has replaced it with a newer proposal."),
        "message": env._("Odoo would now send a message that this page does not show."),
        "needs_person": env._("The change has come to need a person's approval."),
        "not_found": env._("A record that it names is deleted, archived or closed to the agent."),
        **dict.fromkeys(("invalid_state", "closed"), env._("The document is no longer a draft.")),
        "no_address": env._("A sender or a recipient has no email address."),
        "invalid_arguments": env._("One of its values is no longer valid."),
        "policy_denied": env._("The agent's policy or rights no longer allow this change."),
        "never_possible": env._(
            "It would now alter a confirmed document, a ledger, stock or access rights,"
            " as no agent may."
        ),
        "locked": env._("Odoo's form now makes one of these fields read-only."),
        "required": env._("A required field would be left empty."),
        "blocked": env._("A blocking warning is set on the contact or on a product."),
        "automation": env._("An automation would store other values than those shown here."),
        "orphan": env._("A model, field or app that this proposal names no longer exists."),
        "altered": env._("The proposal was altered after it was made."),
        "approval_invalid": env._("The approver does not have the right to make this change."),
        "caller": env._("The key, company or person for whom it was made is no longer valid."),
        "revoked": env._("The key that made this proposal was revoked."),
        "paused": env._("An administrator has paused this agent, or stopped all writes."),
        "quota_exceeded": env._("The agent has used up its quota for today."),
        "too_large": env._("It is larger than the gateway allows."),
        "internal_error": env._("Odoo failed. An administrator finds the details in its log."),
        **dict.fromkeys(("timeout", "audit_unavailable", "odoo_unreachable"), busy),
    }
    return str(known.get(reason) or env._("A rule in Odoo refuses this change."))
