"""The numbers of Odoo's sequences, which no rollback gives back."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ..orm.types import Records

PLACEHOLDER = "(number given on approval)"


class Taken(Exception):
    """Someone else drew a number after a change had foreseen it."""


class _Foreseen(NamedTuple):
    counter: Records
    text: str
    draw: Callable[[], str]


class Numbers:
    """A change that may yet become a proposal is given the next numbers without drawing them.

    They are drawn once it is certain to stay. If they then differ, it runs again with those.
    """

    def __init__(self, *, provisional: bool = False) -> None:
        self._provisional = provisional
        self._foreseen: list[_Foreseen] = []
        self._drawn: defaultdict[Records, list[str]] = defaultdict(list)

    @property
    def are_foreseen(self) -> bool:
        return bool(self._foreseen)

    def next(
        self, sequence: Records, day: Any, draw: Callable[[], str], new_ranges: Collection[int]
    ) -> str:
        """``new_ranges`` are the sequence's date ranges that this change itself has created."""
        if sequence.implementation != "standard" or not (self._provisional or self._drawn):
            return draw()  # One without gaps keeps its count in a row, which is rolled back.
        counter = sequence._get_current_sequence(
            day or sequence.env.context.get("ir_sequence_date")
        )
        if self._drawn.get(counter):
            return self._drawn[counter].pop(0)
        if not self._provisional or (counter != sequence and counter.id in new_ranges):
            return draw()
        counter.invalidate_recordset(["number_next_actual"])
        earlier = sum(one.counter == counter for one in self._foreseen)
        if sequence.use_date_range:
            sequence = sequence.with_context(ir_sequence_date_range=counter.date_from)
        number = counter.number_next_actual + earlier * sequence.number_increment
        self._foreseen.append(_Foreseen(counter, sequence.get_next_char(number), draw))
        return self._foreseen[-1].text

    def take(self) -> None:
        """Draw what was foreseen, or raise ``Taken``."""
        drawn = [one.draw() for one in self._foreseen]
        if drawn != [one.text for one in self._foreseen]:
            for one, text in zip(self._foreseen, drawn, strict=True):
                self._drawn[one.counter].append(text)
            raise Taken

    def real(self) -> "Numbers":
        """For a second run, which first uses up those that are drawn already."""
        numbers = Numbers()
        numbers._drawn = self._drawn
        return numbers
