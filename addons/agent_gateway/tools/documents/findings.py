"""What is found out while a draft is made. It is kept as plain values, and told as warnings."""

from ...kernel.core.canonical import Json
from . import copies, party_codes, prices
from .drafting import Built
from .kit import Kit


def of(kit: Kit, request: Json, built: Built) -> Json:
    party_id = built.draft[kit.spec.party.field].id
    found = {
        "agreed": [list(one) for one in built.agreed],
        "differing": [list(one) for one in built.differing],
        "recoded": party_codes.changed(kit, party_id, request["lines"]),
    }
    return {key: value for key, value in found.items() if value}


def warnings(kit: Kit, kept: Json) -> list[Json]:
    return [
        *copies.price_changes(kit, kept.get("repriced", ())),
        *prices.warnings(kit, kept.get("differing", [])),
        *party_codes.warnings(kit, kept.get("recoded", [])),
    ]
