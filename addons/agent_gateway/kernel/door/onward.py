"""Where a person does what no agent may."""

from ..core.errors import Refusal
from ..declarations.installed import installed
from ..declarations.profile import LEVEL_2_STEPS
from ..orm.types import Env
from ..policy import denials
from ..scope import hand_over
from .attempt import Attempt


def add_link(env: Env, attempt: Attempt, refusal: Refusal, sent: object) -> None:
    """The record that the call named, or else the list of its kind. It tells nothing new."""
    if "url" in refusal.details or not (attempt.caller and _is_of_level_2(attempt, refusal)):
        return
    named = {**attempt.target, **attempt.facts}
    if (step := refusal.details.get("step")) and (own := _step(sent, step)):
        named = {"model": own.get("model"), "record_ids": own.get("id")}
    model = named.get("model") or _model_of(env, attempt.tool)
    if not (isinstance(model, str) and model in env):
        refusal.details["url"] = hand_over.url(env, "")
    elif not denials.model_denial(env[model], denials.NO_DENIALS):
        record_id = str(named.get("record_ids") or "").partition(",")[0]
        path = f"{model}/{record_id}" if record_id.isdecimal() else model
        refusal.details["url"] = hand_over.url(env, path)


def _is_of_level_2(attempt: Attempt, refusal: Refusal) -> bool:
    if refusal.code == "unknown_tool":
        return bool(LEVEL_2_STEPS.intersection(attempt.tool.lower().split("_")[:2]))
    return refusal.reason in ("never_possible", "closed")


def _step(sent: object, number: int) -> dict[str, object] | None:
    steps = sent.get("changes") if isinstance(sent, dict) else None
    step = steps[number - 1] if isinstance(steps, list) and number <= len(steps) else None
    return step if isinstance(step, dict) else None


def _model_of(env: Env, tool: str) -> str | None:
    """The kind of document that a tool's name speaks of, as in ``odoo_confirm_sale_order``."""
    words, specs = set(tool.lower().split("_")), installed(env).documents.values()
    named = (spec.model for spec in specs if words & {spec.model.split(".")[0], spec.noun})
    return next(named, None)
