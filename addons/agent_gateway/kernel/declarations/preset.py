"""A preset: a policy to start from. Those of several packs, or of several roles, add up."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from ..core.canonical import Json
from .limits import NO_LIMITS, Limits

CHATTER_TOOLS = (
    *("odoo_read_messages", "odoo_read_attachment", "odoo_log_note"),
    *("odoo_schedule_activity", "odoo_list_activities"),
)


@dataclass(kw_only=True)
class Preset:
    label: str = ""
    """Left out by a pack that only adds to another's preset."""
    description: str = ""
    document: Json
    """An agent's section of a policy file."""


LIMITS = {"max_amount": 100_000, "max_quantity": 10_000, "propose_prices": True}
"""For a role that drafts. The figures catch a slip, such as a barcode taken for a quantity."""


def role(tools: Iterable[str], models: Json, limits: Limits = NO_LIMITS) -> Json:
    """A role's own tools and rules, with what every role has: contacts, chatter and proposals."""
    tools = ["odoo_search_partner", "odoo_get_partner", *tools, *CHATTER_TOOLS, "erp_describe"]
    tools.append("odoo_update_activity")
    if any("propose" in name for name in tools):
        tools += ["erp_commit", "erp_proposal_status", "erp_withdraw_proposal"]
    contacts = {
        "read": ["name", "city"],
        "lookup": ["email", "phone"],
        "chatter": ["read", "attachments", "note", "activity"],
    }
    own = {key: LIMITS[key] for key in limits.keys if key in LIMITS}
    return {
        "mode": "read-write",
        "approval": {"by": "operator_first"},
        **({"limits": limits.placed(own)} if own else {}),
        "tools": [*tools, "odoo_search_user"],
        "models": _merged({"res.partner": contacts}, models),
    }


def add_up(presets: Iterable[Preset]) -> Preset:
    """A preset that grants what each of these does, and keeps the masks of all."""
    presets = list(presets)
    return Preset(
        label=" + ".join(dict.fromkeys(preset.label for preset in presets if preset.label)),
        description=" ".join(preset.description for preset in presets if preset.description),
        document=reduce(_merged, (copy.deepcopy(preset.document) for preset in presets), {}),
    )


def _merged(first: Json, second: Json) -> Json:
    both = {key: _value(key, first[key], second[key]) for key in first if key in second}
    return {**first, **second, **both}


def _value(key: str, first: Any, second: Any) -> Any:
    if first == second:
        return first
    if isinstance(first, dict):
        return _merged(first, second)
    if isinstance(first, list) and key != "domain":
        return list(dict.fromkeys([*first, *second]))
    if key == "mode":
        return "read-write"
    raise ValueError(f"Two presets disagree on {key}: {first} and {second}")
