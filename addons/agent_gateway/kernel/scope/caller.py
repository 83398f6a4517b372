"""Who is calling: everything that follows from a key."""

from dataclasses import dataclass
from datetime import datetime

from ..core.canonical import Json


@dataclass(frozen=True, kw_only=True)
class Caller:
    key_id: int
    key: str
    """The key's prefix, which identifies it and opens nothing."""
    expires_at: datetime
    revoked: bool
    agent_id: int
    agent: str
    revision: str
    paused: bool
    switches: list[str]
    """The stop switches of the settings that are on."""
    user_id: int
    is_internal_on_purpose: bool
    """Whether an administrator has chosen Extra Groups that make its user an internal one."""
    company_id: int
    company: str
    company_path: str
    company_calls_per_minute: int | None
    operator_id: int | None
    operator: str | None
    operator_name: str | None = None
    operator_present: bool
    """False once the operator is archived or has left the key's company."""
    client: str | None = None
    """Set if the operator made this key, by signing in from that program."""
    lang: str | None = None
    timezone: str | None = None
    """Both are the operator's, if they signed in."""

    @property
    def person(self) -> int:
        """Who has daily quotas of their own. Keys that an administrator issued share those of 0."""
        return self.operator_id or 0 if self.client else 0

    @property
    def owner(self) -> str:
        """Whom idempotency keys and proposals belong to."""
        return f"{self.agent_id}:{self.company_id}:{self.operator_id or 0}"

    @property
    def company_and_parents(self) -> list[int]:
        return [int(step) for step in self.company_path.split("/") if step]

    def facts(self) -> Json:
        """This caller's part of an audit entry."""
        return {
            "agent": self.agent,
            "agent_ref": self.agent_id,
            "key": self.key,
            "operator": self.operator,
            "client": self.client,
            "company": self.company,
            "company_ref": self.company_id,
        }
