"""The people of the key's company, by the names that every agent is shown."""

import re
from collections.abc import Sequence
from typing import Any

from ..core import words
from ..core.canonical import Json
from ..orm.types import Records
from .access import Access
from .search import MAX_NEAR, NEAR


def is_agent(person: Records) -> bool:
    """An agent's user, and its contact, have an address that no mail can reach."""
    return bool(re.fullmatch(r"agent-\w+@agent\.invalid", person.email or ""))


def staff(call: Access, domain: Sequence[Any] = ()) -> Records:
    inside = [("share", "=", False), ("company_ids", "in", [call.caller.company_id])]
    # sudo: users are closed to agents. Only the names are read, which any record shows.
    users = call.env["res.users"].sudo().search([*inside, *domain])
    return users.filtered(lambda user: not is_agent(user))


def find(call: Access, query: str | None, limit: int | None, offset: int) -> Json:
    everyone = [{"id": user.id, "name": user.name} for user in staff(call)]
    patterns = words.patterns(query) if query else []
    found = [row for row in everyone if all(re.search(word, row["name"]) for word in patterns)]
    end = offset + call.page_size(limit)
    page: Json = {"users": found[offset:end], "has_more": len(found) > end}
    if query and not found:
        scores = {row["id"]: words.likeness(query, row["name"]) for row in everyone}
        alike = (row for row in everyone if scores[row["id"]] >= NEAR)
        page["did_you_mean"] = sorted(alike, key=lambda row: -scores[row["id"]])[:MAX_NEAR]
    call.returned("res.users", [row["id"] for row in page["users"] or page.get("did_you_mean", ())])
    return {**page, "returned": len(page["users"])}
