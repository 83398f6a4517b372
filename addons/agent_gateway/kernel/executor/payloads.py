"""The values of a proposed write or create, from the agent's JSON to what the ORM takes."""

from collections.abc import Iterable, Sequence
from typing import Any

import pytz
from markupsafe import Markup
from odoo.fields import Command
from odoo.tools import is_html_empty

from ..core.arguments import to_date
from ..core.canonical import Json
from ..core.errors import Refusal, Wanted, invalid, never_possible, not_in_policy
from ..core.text import quote, suggest
from ..orm import values
from ..orm.types import Field, Records
from ..policy import denials, meaning
from ..policy.patterns import REFERENCE_MODELS
from ..scope import free_text
from ..scope.access import Access
from ..scope.bounds import naming_bounds
from ..scope.call import Call, record_url
from ..scope.scope import Scope

MAX_RECORDS = 100
MAX_TEXT = 10_000
MAX_LINKS = 100


def parse(scope: Scope, sent: Any, operation: str) -> Json:
    """Refuse unless every field is granted for this operation. The values stay as sent."""
    if not isinstance(sent, dict) or not sent:
        raise invalid('values must be an object with at least one field, as in {"phone": "1"}.')
    grant = scope.grant
    listed = grant.create if operation == "create" else (*grant.write, *grant.after_confirmation)
    granted = [name for name in dict.fromkeys(listed) if scope.may_access(name, "write")]
    for name in sent:
        if name not in granted:
            if name in listed:
                scope.check_field(name, "write")
            _check_possible(scope.model, [name], operation)
            raise not_in_policy(
                f"This agent may not {operation} {quote(name)} on {scope.grant.model}."
                f"{suggest(name, granted)} Allowed: {', '.join(granted) or 'nothing'}.",
                Wanted(operation, grant.model, name) if name in scope.model._fields else None,
            )
    return sent


def request(call: Call, model: str, sent: Any, operation: str, ids: Sequence[int] = ()) -> Json:
    """``parse`` for a model that the agent named. What no policy could grant is said to be so."""
    try:
        if model in call.env and model not in call.policy.grants and isinstance(sent, dict):
            _check_possible(call.env[model], sent, operation)
        return parse(call.rule_scope(model), sent, operation)
    except Refusal as refusal:
        closed = model not in call.env or denials.model_denial(call.env[model], denials.NO_DENIALS)
        if refusal.details.get("cause") == "never_possible" and ids and not closed:
            refusal.details["url"] = record_url(_where_it_is_edited(call, model, ids[0]))
        raise


def _where_it_is_edited(call: Call, model: str, record_id: int) -> Records:
    """A line is edited on its document, if that is in scope."""
    record = call.env[model].browse(record_id)
    for parent in meaning.parent_fields(record):
        lines, documents = call.open_scope(model), call.open_scope(parent.comodel_name)
        if lines and documents:
            return documents.among(lines.among(record.ids)[parent.name].ids) or record
    return record


def _check_possible(model: Records, names: Iterable[str], operation: str) -> None:
    env, creating = model.env, operation == "create"
    if denials.model_denial(model, denials.NO_DENIALS):
        return
    possible = () if creating else meaning.harmless(model)
    for field in filter(None, (model._fields.get(n) for n in names if n not in possible)):
        if reason := denials.write_denial(env, field, denials.NO_DENIALS, creating=creating):
            raise never_possible(f"No agent may {operation} {field.name}: it {reason}.")


def orm_values(scope: Scope, sent: Json, operation: str, records: Records) -> Json:
    fields = scope.model._fields
    checked = parse(scope, sent, operation)
    for name in filter(scope.shows, checked):
        free_text.check_not_written_back(scope.call, fields[name], checked[name], records)
    return {name: _orm_value(scope.call, fields[name], checked[name], records) for name in checked}


def appends(sent: Json) -> bool:
    """Whether each record gets a value of its own, made from the one that it has."""
    return any(isinstance(value, dict) and "append" in value for value in sent.values())


def as_paragraph(text: str) -> Markup:
    """Text for an Html field: shown as typed, with no tag, link or image of its own."""
    return Markup("<p>%s</p>") % Markup("<br>").join(text.splitlines())


def _orm_value(call: Access, field: Field, sent: Any, records: Records) -> Any:
    if field.type == "many2many":
        return _links(call, field, sent, records)
    if isinstance(sent, dict) and field.type in ("text", "html"):
        return _appended(call, field, sent, records)
    if isinstance(sent, list | dict):
        raise invalid(f"{field.name} takes one value, not a list or an object.")
    value = stored_value(call, field, sent)
    if isinstance(value, str) and len(value) > MAX_TEXT:
        raise Refusal("too_large", f"{field.name} is longer than {MAX_TEXT} characters.")
    if field.required and field.type != "boolean" and (value is False or value == ""):
        raise invalid(f"{field.name} is required, so it cannot be empty.")
    if value and field.type == "many2one":
        _require(call, field, [value])
    return as_paragraph(value) if value and field.type == "html" else value


def stored_value(call: Access, field: Field, sent: Any) -> Any:
    """A bare day for a time is the same day for the agent and for its operator."""
    if field.type != "datetime" or not values.is_day(sent):
        return values.coerce(call.env, field, sent, call.timezone)
    zone = call.operator_env is not None and call.operator_env.user.tz
    own = pytz.timezone(zone) if zone in pytz.all_timezones_set else call.timezone
    return values.within_day(to_date(sent, field.name), call.timezone, own)


def _appended(call: Access, field: Field, sent: Json, record: Records) -> Any:
    text = sent.get("append")
    if len(sent) > 1 or not isinstance(text, str) or not text.strip():
        raise invalid(f'{field.name} takes text, or {{"append": "text"}} to keep what is there.')
    added, held = _orm_value(call, field, text, record), record[field.name]
    if field.type == "html":
        return added if is_html_empty(held) else Markup(held) + added
    return f"{held}\n{added}" if held else added


def _links(call: Access, field: Field, sent: Any, records: Records) -> list[Any]:
    """A list replaces the links that the agent can see, and leaves the others."""
    if isinstance(sent, dict) and sent and sent.keys() <= {"add", "remove"}:
        added, dropped = (_ids(call, field, sent.get(key)) for key in ("add", "remove"))
        if both := set(added) & set(dropped):
            raise invalid(f"{field.name}: {min(both)} is both added and removed.")
    else:
        added = _ids(call, field, sent)
        dropped = sorted(_reachable(call, field, records[field.name].ids) - set(added))
    return [*map(Command.unlink, dropped), *map(Command.link, added)]


def _ids(call: Access, field: Field, sent: Any) -> list[int]:
    sent = [] if sent is None else sent
    if not isinstance(sent, list) or any(isinstance(i, list | dict) or not i for i in sent):
        raise invalid(
            f"{field.name} takes a list of record ids, which replaces the current ones,"
            ' or {"add": [ids], "remove": [ids]}.'
        )
    if len(sent) > MAX_LINKS:
        raise Refusal("too_large", f"{field.name} takes at most {MAX_LINKS} ids.")
    ids = [values.coerce(call.env, field, item, call.timezone) for item in sent]
    _require(call, field, ids)
    return ids


def _require(call: Access, field: Field, ids: list[int]) -> None:
    if missing := sorted(set(ids) - _reachable(call, field, ids)):
        message = f"{field.name}: no {field.comodel_name} with id {missing[0]} is available."
        raise Refusal("not_found", f"{message} Search for the record instead of guessing its id.")


def _reachable(call: Access, field: Field, ids: list[int]) -> set[int]:
    domain = [("id", "in", ids), *(field.domain if isinstance(field.domain, list) else ())]
    if field.comodel_name == "res.users":
        domain += [("share", "=", False), ("company_ids", "in", [call.caller.company_id])]
    if scope := naming_bounds(call, field.comodel_name):
        return set(scope.search(domain).ids)
    if field.comodel_name in REFERENCE_MODELS:
        return set(call.env[field.comodel_name].search(domain).ids)
    message = f"{field.name} refers to {field.comodel_name}, which this agent may not read."
    raise not_in_policy(message, Wanted("model", field.comodel_name))
