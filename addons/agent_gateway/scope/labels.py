"""The stored names of related records, each under its own model's bounds."""

from collections.abc import Iterable

from ..policy.patterns import REFERENCE_MODELS
from .access import Access
from .bounds import Bounds, naming_bounds

Names = dict[int, str | None]


def stored(call: Access, model: str, wanted: Iterable[int]) -> tuple[Names, Bounds | None]:
    """Names by id, and the bounds whose masks they have yet to pass.

    A record outside the agent's scope is left out. Where there is no scope, the name is null.
    """
    ids = sorted(wanted)
    if not ids:
        return {}, None
    if model in REFERENCE_MODELS:
        # sudo: the names of users and of reference data are shown to every agent.
        records = call.env[model].sudo().with_context(prefetch_fields=False).browse(ids)
        return {row["id"]: row["name"] for row in records.read(["name"])}, None
    bounds, domain = naming_bounds(call, model), [("id", "in", ids)]
    if bounds is None:
        return dict.fromkeys(ids), None
    label = bounds.grant.label
    if label is None or not bounds.may_access(label):
        return dict.fromkeys(bounds.search(domain).ids), None
    return {row["id"]: row[label] for row in bounds.stored(domain, [label])}, bounds
