"""What a reply says about itself: whose view it is, what it left out, and what its codes mean."""

from dataclasses import dataclass, field

from ..core.canonical import Json


@dataclass
class ReplyNotes:
    view: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    archived: set[tuple[str, int]] = field(default_factory=set)
    """The related records that have been named and are archived."""

    def label(self, model: str, name: str, value: str, label: str) -> None:
        """Where two models of one reply disagree, the second one's key has its model too."""
        if label.lower() != value.lower():
            taken = self.labels.get(name, {}).get(value, label) != label
            self.labels.setdefault(f"{model}.{name}" if taken else name, {})[value] = label

    def for_reply(self) -> Json:
        said = {
            "labels": self.labels,
            "view": " ".join(dict.fromkeys(self.view)),
            "notes": list(dict.fromkeys(self.notes)),
        }
        return {key: value for key, value in said.items() if value}
