"""A plan's diff, as the agent is shown it."""

from collections.abc import Sequence

from ..core.canonical import Json
from ..core.masks import REDACTED
from ..scope import rendering
from ..scope.scope import Scope
from .plan import Entry
from .references import named_in


def masked(scope: Scope, sent: Json, diff: Sequence[Entry]) -> list[Json]:
    """A diff whose hidden fields have a masked ``from`` and the agent's own input as ``to``."""
    names = [name for name in sent if name in scope.readable]
    worked_out = {n for n in names if scope.shows(n) and not any(named_in(sent[n]))}
    sides = [
        {"id": entry["id"], **{name: entry["changes"][name][side] for name in names}}
        for entry in diff
        for side in ("from", "to")
    ]
    rows = iter(rendering.rows(scope, sides, names))
    return [
        {
            "id": entry["id"],
            "changes": {
                name: {
                    "from": old.get(name, REDACTED) if entry["id"] else None,
                    "to": new[name] if name in worked_out else _echo(scope, name, sent[name]),
                }
                for name in sent
            },
            **_truncated(old, new),
        }
        for entry, old, new in zip(diff, rows, rows, strict=False)
    ]


def _echo(scope: Scope, name: str, sent: object) -> object:
    return REDACTED if name in scope.grant.hashed else sent


def _truncated(*rows: Json) -> Json:
    names = sorted({name for row in rows for name in row.get("truncated", ())})
    return {"truncated": names} if names else {}
