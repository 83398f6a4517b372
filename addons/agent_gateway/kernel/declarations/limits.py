"""The commercial limits of one pack: its keys under ``limits`` in a policy."""

from dataclasses import dataclass

from ..core.canonical import Json

# The lowest and highest value of each. In the form 0 sets no amount or quantity limit, so a file
# may not say 0 and mean the opposite.
RANGES = {"max_discount": (0, 100), "max_amount": (0.01, 10**15), "max_quantity": (0.001, 10**9)}
FLAGS = ("propose_prices",)


@dataclass(frozen=True)
class Limits:
    """Each is stored in a field of ``agent.agent`` named ``NAMESPACE_KEY``: a Float, or a flag."""

    namespace: str
    """The key under ``limits``. That of sales is empty, since its keys stand bare."""
    keys: tuple[str, ...]

    def __post_init__(self) -> None:
        if unknown := set(self.keys) - set(known := (*RANGES, *FLAGS)):
            raise ValueError(f"{min(unknown)} is not a limit. There are: {', '.join(known)}")

    def field(self, key: str) -> str:
        return f"{self.namespace}_{key}" if self.namespace else key

    def of(self, document: Json) -> Json:
        """Those that an agent's section of a policy file sets."""
        limits = document.get("limits", {})
        own = limits.get(self.namespace, {}) if self.namespace else limits
        return {key: own[key] for key in self.keys if key in own}

    def placed(self, values: Json) -> Json:
        """Values by key, as they stand under ``limits``."""
        return {self.namespace: values} if self.namespace and values else values


NO_LIMITS = Limits("", ())
