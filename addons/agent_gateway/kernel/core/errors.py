"""The one exception that reaches an agent, and its fixed list of codes."""

from typing import Any, NamedTuple

RETRYABLE = frozenset({"quota_exceeded", "timeout", "audit_unavailable", "odoo_unreachable"})
CODES = RETRYABLE | {
    "unauthenticated",
    "paused",
    "unknown_tool",
    "invalid_arguments",
    "policy_denied",
    "not_found",
    "ambiguous",
    "invalid_state",
    "business_rule",
    "idempotency_conflict",
    "approval_invalid",
    "stale",
    "expired",
    "too_large",
    "internal_error",
}


class Wanted(NamedTuple):
    """The one grant whose lack caused a refusal. It holds names of the schema, never a value."""

    kind: str
    """``tool``, ``model``, or a key of a model's rule."""
    model: str = ""
    name: str = ""


class Refusal(Exception):
    """A call that is not carried out. The message tells the agent what to do instead."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        if code not in CODES:
            raise ValueError(f"{code!r} is not one of the gateway's error codes")
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details
        self.withheld: str | None = None
        self.wanted: Wanted | None = None
        self.reason = code
        """Chooses the sentence that a person reads in its place: see ``proposals/failures.py``."""

    def because(self, reason: str) -> "Refusal":
        self.reason = reason
        return self

    def withholding(self, explanation: str) -> "Refusal":
        """With what the agent must not be told. It is kept for administrators, by call."""
        self.withheld = explanation
        return self

    def reply(self, call_id: str | None) -> dict[str, Any]:
        return {
            "error": self.code,
            "message": self.message,
            "retryable": self.code in RETRYABLE,
            "call_id": call_id,
            **self.details,
        }


class Settled(Refusal):
    """A refusal that keeps the call's bookkeeping, such as a proposal marked stale.

    Whoever raises it has already rolled back every change to business data.
    """

    @classmethod
    def of(cls, refusal: Refusal) -> "Settled":
        settled = cls(refusal.code, refusal.message, **refusal.details)
        settled.withheld, settled.reason = refusal.withheld, refusal.reason
        return settled


def never_possible(message: str, **details: Any) -> Refusal:
    ending = "No policy and no approval can allow it: a person does it in Odoo."
    refusal = Refusal("policy_denied", f"{message} {ending}", cause="never_possible", **details)
    return refusal.because("never_possible")


def not_in_policy(message: str, wanted: Wanted | None = None) -> Refusal:
    ending = "An administrator decides that in the agent's policy."
    refusal = Refusal("policy_denied", f"{message} {ending}", cause="not_in_policy")
    refusal.wanted = wanted
    return refusal


def operator_lacks(login: str | None, right: str) -> Refusal:
    """For what the policy grants, and the person for whom the agent acts could not do by hand."""
    message = (
        f"The key's operator may not {right}. It is {login}'s own right in Odoo that is missing."
    )
    return Refusal("policy_denied", message, cause="operator_rights")


def invalid(message: str) -> Refusal:
    return Refusal("invalid_arguments", message)
