"""All that is wrong with a request's lines, in one refusal."""

import contextlib
from collections.abc import Iterator

from ...kernel.core.canonical import Json
from ...kernel.core.errors import Refusal

_OF_A_LINE = ("not_found", "ambiguous", "invalid_arguments", "business_rule")


class Problems:
    def __init__(self) -> None:
        self.found: dict[int, Refusal] = {}

    @contextlib.contextmanager
    def of_line(self, number: int, *, named: bool = False) -> Iterator[None]:
        """``named`` is for refusals that have the line's number already."""
        try:
            yield
        except Refusal as refusal:
            refusal.message = refusal.message if named else f"Line {number}: {refusal.message}"
            if refusal.code not in _OF_A_LINE:
                raise
            self.found[number] = refusal

    def refuse(self) -> None:
        if not self.found:
            return
        listed = [_problem(number, self.found[number]) for number in sorted(self.found)]
        first = self.found[min(self.found)]
        if len(listed) > 1:
            first.message += f" problems has all {len(listed)} lines to settle. Nothing was saved."
        first.details["problems"] = listed
        raise first


def _problem(number: int, refusal: Refusal) -> Json:
    offered = refusal.details.get("candidates") or refusal.details.get("did_you_mean", [])
    return {
        "line": number,
        "error": refusal.code,
        "message": refusal.message,
        "candidates": offered,
    }
