"""The parts that other tools add to a reply about one record."""

from ..core.canonical import Json
from ..core.errors import Refusal
from ..declarations.installed import installed
from ..orm.types import Records
from .call import Call

SIZE = 5
"""The most rows in a part."""


def of(call: Call, record: Records) -> Json:
    catalogue, found, omitted = installed(call.env), {}, []
    for part in (part for part in catalogue.parts if part.of == record._name):
        if part.tool not in call.policy.tools:
            omitted.append(part.key)
            continue
        pack = catalogue.tools[part.tool].pack
        try:
            found[part.key] = getattr(call.env[pack], part.method)(call, record)
        except Refusal as refusal:
            if refusal.code not in ("policy_denied", "not_found"):
                raise
            omitted.append(part.key)
    return {**found, "omitted": omitted}


def first(call: Call, key: str, page: Json, tool: str) -> list[Json]:
    """The rows of a page. If there are more, the reply says which tool has them."""
    if page["has_more"]:
        call.remarks.notes.append(f"Only the first {page['returned']} {key}; {tool} has more.")
    return [{k: v for k, v in row.items() if v is not None} for row in next(iter(page.values()))]
