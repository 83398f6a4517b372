"""What the readers of all formats share."""

from collections.abc import Iterable, Iterator

Lines = Iterator[str]


class Unreadable(Exception):
    """Its text is the cause, as a sentence."""


def row(cells: Iterable[str]) -> str:
    """A table's row as one line, with a tab between its cells."""
    lines = ([line.strip() for line in cell.splitlines() if line.strip()] for cell in cells)
    return "\t".join(" | ".join(own).replace("\t", " ") for own in lines).rstrip()
