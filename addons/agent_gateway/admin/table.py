"""A list of changes as a table: a line for each step, and those with a problem first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..kernel.approval import failures, naming, selection, stored
from ..kernel.approval.forecast import Forecast
from ..kernel.executor.plan import Plan
from ..kernel.executor.sections import Caution, Section
from ..kernel.orm.types import Records
from . import oddities


@dataclass(frozen=True)
class Line:
    number: int
    section: Section
    group: int
    """Lines with the same group are ticked together."""
    problems: list[Caution]
    is_stale: bool
    outcome: str
    """Once it is decided, what sets this line apart from the proposal's state."""


def lines(
    proposal: Records,
    found: Forecast,
    plan: Plan,
    sections: Sequence[Section],
    known: Mapping[int, list[Caution]],
) -> list[Line]:
    """``known`` has the problems that are not the table's own to find, by row."""
    env, groups = proposal.env, selection.groups(proposal)
    is_open = proposal.state == "pending" and proposal.op != stored.UNDO
    odd = oddities.of(naming.reader(proposal), plan.diff, sections) if is_open else {}
    stale = selection.with_their_groups(proposal, found.stale_rows)
    outcomes = dict.fromkeys(stored.left_out(proposal), env._("Left out"))
    if proposal.state == "committed":
        outcomes |= dict.fromkeys(stored.undone_rows(proposal), env._("Undone"))
    table = []
    for row, section in enumerate(sections, 1):
        problems = [*known.get(row, ()), *odd.get(row, ())]
        if refusal := found.stale_rows.get(row):
            problems.insert(0, Caution(failures.sentence(env, refusal.reason, refusal.message)))
        elif row in stale:
            problems.insert(0, Caution(env._("It goes with a row that cannot be applied.")))
        table.append(Line(row, section, groups[row], problems, row in stale, outcomes.get(row, "")))
    return sorted(table, key=lambda one: (not one.is_stale, not _stands_out(one)))


def _stands_out(line: Line) -> bool:
    return bool(line.problems or line.outcome or any(row.warning for row in line.section.rows))
