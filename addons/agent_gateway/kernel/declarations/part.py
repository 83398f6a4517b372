"""A part of another tool's reply about one record, such as the orders of a customer."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Part:
    of: str
    """The model of the record."""
    key: str
    tool: str
    """An agent gets the part only if it has this tool, under whose pack the part is read."""
    method: str
    """Of that pack. It takes the call and the record, and a refusal leaves the part out."""
