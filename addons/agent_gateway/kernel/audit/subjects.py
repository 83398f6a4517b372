"""The records that an entry is about, and the index that leads from a record to its entries."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

from odoo.tools import SQL
from odoo.tools.sql import create_index

from ..core.canonical import Json, canonical
from ..orm.types import Cursor

# It takes in `model` and `record_ids`, which are all that entries before format 3 have.
_TAGS = """string_to_array(btrim(coalesce(records, '') || ' ' ||
    coalesce(model || ':' || replace(record_ids, ',', ' ' || model || ':'), '')), ' ')"""


def tags(model: str, ids: Iterable[int | None]) -> set[str]:
    """A record that is only rehearsed has no id, or a negative one."""
    return {f"{model}:{one}" for one in ids if isinstance(one, int) and one > 0}


def joined(found: Iterable[str]) -> str | None:
    return " ".join(sorted(found)) or None


def by_model(found: Iterable[str]) -> dict[str, list[int]]:
    grouped = defaultdict(list)
    for model, _, record_id in (tag.rpartition(":") for tag in found):
        if record_id.isdecimal():
            grouped[model].append(int(record_id))
    return {model: sorted(ids) for model, ids in sorted(grouped.items())}


def named_by(records: str | None, model: str | None, record_ids: str | None) -> set[str]:
    """The tags of an entry with these three fields."""
    first = {f"{model}:{one}" for one in (record_ids or "").split(",") if one}
    return first.union((records or "").split())


class Subjects:
    """What one call has named and shown so far."""

    def __init__(self) -> None:
        self.named: set[str] = set()
        self._shown: defaultdict[str, set[tuple[str, bool]]] = defaultdict(set)

    def name(self, model: str, ids: Iterable[int]) -> None:
        self.named |= tags(model, ids)

    def show(
        self,
        model: str,
        ids: Iterable[int | None],
        fields: Iterable[str] = (),
        masked: Collection[str] = (),
    ) -> None:
        pairs = [(name, name in masked) for name in fields]
        for tag in tags(model, ids):
            self._shown[tag].update(pairs)

    def shown_tags(self) -> set[str]:
        return set(self._shown)

    def shown(self) -> str | None:
        """The entry's field: records of one model that showed the same fields form a group."""
        alike = defaultdict(list)
        for tag, pairs in self._shown.items():
            alike[tuple(sorted(pairs))].append(tag)
        groups = [
            {
                "model": model,
                "ids": ids,
                "clear": [name for name, is_masked in pairs if not is_masked],
                "masked": [name for name, is_masked in pairs if is_masked],
            }
            for pairs, found in sorted(alike.items())
            for model, ids in by_model(found).items()
        ]
        return canonical(groups) if groups else None


def shown_in(text: str | None) -> dict[str, Json]:
    """The group of each tag, from an entry's ``shown``."""
    return {tag: one for one in json.loads(text or "[]") for tag in tags(one["model"], one["ids"])}


def create_indexes(cr: Cursor) -> None:
    create_index(cr, "agent_audit_subjects", "agent_audit", [f"({_TAGS})"], method="gin")
    create_index(cr, "agent_audit_older", "agent_audit", ["sequence"], where="version < 3")


def entry_ids(cr: Cursor, wanted: Collection[str]) -> list[int]:
    # Raw query: the ORM cannot search an expression. The caller applies the reader's rights.
    cr.execute(SQL("SELECT id FROM agent_audit WHERE %s && %s::text[]", SQL(_TAGS), list(wanted)))
    return [row[0] for row in cr.fetchall()]
