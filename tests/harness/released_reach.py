"""How far an agent reaches, measured in the same way before an upgrade and after it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from harness.clients import Gateway, Json, Refused
from harness.site import Site

# Odoo 18 stores a user's implied groups and Odoo 19 does not. A row with no group is everyone's.
RIGHTS = """
WITH RECURSIVE held (id) AS (
    SELECT gid FROM res_groups_users_rel JOIN agent_agent a ON a.user_id = uid WHERE a.name = %s
    UNION SELECT hid FROM res_groups_implied_rel JOIN held ON gid = held.id
)
SELECT DISTINCT operation || ' ' || m.model
  FROM ir_model_access a JOIN ir_model m ON m.id = a.model_id,
       LATERAL (VALUES ('write', perm_write), ('create', perm_create), ('unlink', perm_unlink))
       AS permission (operation, granted)
 WHERE granted AND a.active AND (group_id IS NULL OR group_id IN (SELECT id FROM held))
 ORDER BY 1
"""
QUERIED = (
    *("res.partner", "res.users", "product.product", "sale.order", "sale.order.line", "crm.lead"),
    *("account.move", "purchase.order", "stock.picking", "stock.quant", "project.task"),
)
PROSE = ("message", "next")
PASSING = ("call_id", "left", "database", "today")


def rights(site: Site, agent: str) -> list[str]:
    """What an agent's user may change, as in `create sale.order`."""
    return [right for (right,) in site.sql(RIGHTS, [agent])]


def tools(agent: Gateway) -> list[str]:
    return sorted(tool["name"] for tool in agent.tools())


def queries(agent: Gateway) -> dict[str, list[str]]:
    """For each model that `erp_search_read` opens, the fields of a row."""
    if "erp_search_read" not in tools(agent):
        return {}
    replies = {m: answer(agent, "erp_search_read", {"model": m, "limit": 1}) for m in QUERIED}
    return {
        model: sorted(name for row in reply["records"] for name in row)
        for model, reply in replies.items()
        if "error" not in reply
    }


def answer(agent: Gateway, tool: str, arguments: Json) -> Json:
    """A call's result or refusal, less its wording and what differs from one call to the next."""
    try:
        reply = agent.call(tool, **arguments)
    except Refused as refusal:
        reply = refusal.body
    # Links name the database, and each copy of it has another name.
    reply = json.loads(re.sub(r"\?db=\w+", "?db=", json.dumps(reply)))
    now = ("date_order", "valid_until") if tool == "odoo_preview_sale_order" else ()
    return dict(_without(reply, {*PROSE, *PASSING, *now}))


def _without(value: Any, keys: set[str]) -> Any:
    if isinstance(value, dict):
        return {key: _without(item, keys) for key, item in value.items() if key not in keys}
    return [_without(item, keys) for item in value] if isinstance(value, list) else value


def differences(old: Any, new: Any, place: str = "reply") -> Iterator[str]:
    """Where a reply has lost or changed something. An object may gain keys; a list may not grow."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{place}[{position}]")
    elif old != new:
        yield f"{place} was {old!r} and is {new!r}"
