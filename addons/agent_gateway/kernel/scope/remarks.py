"""What a reply says about itself: whose view it is, what it left out, and what its codes mean."""

from dataclasses import dataclass, field

from ..core.canonical import Json
from ..core.text import quote

_MASKED = (
    "In free text, *** is a masked email or phone and … a removed token. Never write such a text"
    " back: append to it."
)


@dataclass
class ReplyNotes:
    view: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    archived: set[tuple[str, int]] = field(default_factory=set)
    """The related records that have been named and are archived."""
    chosen: list[Json] = field(default_factory=list)
    """The record that each name in the arguments was taken for."""
    warnings: list[Json] = field(default_factory=list)
    """For a reply that has warnings of its own, as a draft's does."""
    masked: int = 0
    """How many values in free text were masked or removed."""

    def chose(self, model: str, record_id: int, name: str | None, given: str, whole: bool) -> None:
        choice = {"given": given, "model": model, "id": record_id, "name": name}
        if choice not in self.chosen:
            self.chosen.append(choice)
            if not whole:
                message = f"{quote(given)} was taken to mean {quote(name)}. Tell the user."
                self.warnings.append({"code": "other_name", "message": message, **choice})

    def label(self, model: str, name: str, value: str, label: str) -> None:
        """Where two models of one reply disagree, the second one's key has its model too."""
        if label.lower() != value.lower():
            taken = self.labels.get(name, {}).get(value, label) != label
            self.labels.setdefault(f"{model}.{name}" if taken else name, {})[value] = label

    def added_to(self, result: Json) -> Json:
        if self.warnings and result.keys() & {"warnings", "proposal_id"}:
            result = {**result, "warnings": [*self.warnings, *result.get("warnings", ())]}
        said = {
            "chosen": self.chosen,
            "labels": self.labels,
            "view": " ".join(dict.fromkeys(self.view)),
            "masked_values": self.masked,
            "notes": list(dict.fromkeys([*self.notes, *([_MASKED] if self.masked else [])])),
        }
        return {**result, **{k: v for k, v in said.items() if v and k not in result}}
