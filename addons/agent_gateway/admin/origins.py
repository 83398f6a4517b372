"""The outside text that came before a proposal, as far as the person who opens it may see it."""

from dataclasses import dataclass, replace

from odoo.tools import format_datetime

from ..kernel.approval.sources import Source
from ..kernel.core.passages import Passage
from ..kernel.core.text import cut, reveal
from ..kernel.executor.sections import Row, Section, name_of, url_of
from ..kernel.orm.types import Env, Records

MAX_LISTED = 20


@dataclass(frozen=True)
class Origin:
    text: str
    url: str | None
    values: list[str]


def listed(env: Env, sources: list[Source], *, with_values: bool) -> list[Origin]:
    """Those that hold a proposed value come first."""
    found = []
    for source in sorted(sources, key=lambda one: not one["values"])[:MAX_LISTED]:
        record = env[source["model"]].browse(source["id"]).exists()
        if not (record and record.has_access("read")):
            found.append(
                Origin(env._("A message or file that is deleted or hidden from you"), None, [])
            )
            continue
        values = [reveal(cut(str(value), 60)) for value in source["values"][:5] if with_values]
        describe = _message if record._name == "mail.message" else _file
        found.append(Origin(*describe(record), values))
    return found


def _message(message: Records) -> tuple[str, str | None]:
    env = message.env
    is_on_record = message.model and message.model in env
    record = env[message.model].browse(message.res_id) if is_on_record else None
    names = {
        "sender": reveal(cut(message.email_from or name_of(message.author_id), 80)),
        "date": format_datetime(env, message.date, tz=env.user.tz, dt_format="short"),
        "subject": reveal(cut(message.subject or (name_of(record) if record else ""), 80)),
    }
    text = env._("Message from %(sender)s, %(date)s: %(subject)s", **names)
    return text, url_of(record) if record else None


def _file(file: Records) -> tuple[str, str]:
    # As a download, so that an outsider's page never runs in the approver's session.
    return file.env._(
        "File: %s", reveal(cut(file.name, 120))
    ), f"/web/content/{file.id}?download=true"


def marked(env: Env, sections: list[Section], sources: list[Source]) -> list[Section]:
    """With a warning on each new value that appears in one of the sources."""
    values = list(dict.fromkeys(value for source in sources for value in source["values"]))
    mark = env._("This appears in an outsider's message or file.")

    def checked(row: Row) -> Row:
        if row.new and row.new != row.old and any(map(Passage(row.new).holds, values)):
            return replace(row, warning=f"{row.warning} {mark}".strip())
        return row

    if not values:
        return sections
    return [replace(section, rows=list(map(checked, section.rows))) for section in sections]
