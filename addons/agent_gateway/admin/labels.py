"""Models, fields, tools and record filters as a person reads them, in that person's language."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..kernel.declarations import catalogue
from ..kernel.declarations.installed import installed
from ..kernel.orm.twins import path_fields
from ..kernel.orm.types import Env, Field


def of_model(env: Env, model: str) -> str:
    plain = (pack._model_labels().get(model) for pack in catalogue.packs(env))
    return str(next(filter(None, plain), None) or env["ir.model"]._get(model).name)


def of_models(env: Env, models: Iterable[str]) -> str:
    return "; ".join(sorted({of_model(env, model) for model in models}, key=str.casefold))


def of_field(env: Env, model: str, name: str) -> str:
    return " ".join(env[model]._fields[name]._description_string(env).split())


def of_fields(env: Env, model: str, names: Iterable[str]) -> str:
    return ", ".join(sorted({of_field(env, model, name) for name in names}, key=str.casefold))


def of_tool(env: Env, name: str) -> str:
    tool = installed(env).tools[name]
    return str(env[tool.pack]._summary(tool))


def of_domain(env: Env, model: str, domain: list[Any]) -> str:
    terms, parts = iter(domain), []
    for first in terms:
        parts.append(_expression(env, model, first, terms, is_alone=False))
    return f" {env._('and')} ".join(parts)


def _expression(env: Env, model: str, term: Any, rest: Iterator[Any], *, is_alone: bool) -> str:
    """A domain puts each operator before its operands."""
    if term == "!":
        return str(env._("not (%s)", _expression(env, model, next(rest), rest, is_alone=True)))
    if term in ("&", "|"):
        sides = [_expression(env, model, next(rest), rest, is_alone=False) for _ in range(2)]
        joined = f" {env._('and') if term == '&' else env._('or')} ".join(sides)
        return joined if is_alone else f"({joined})"
    path, operator, value = term
    steps = path_fields(env, model, path)
    subject = " > ".join(step._description_string(env) for step in steps)
    if (value is False or value is None) and operator in ("=", "!="):
        return str(
            env._("%s is not set", subject) if operator == "=" else env._("%s is set", subject)
        )
    values = value if isinstance(value, list) else [value]
    shown = ", ".join(_value(env, steps[-1], one) for one in values)
    return f"{subject} {_operators(env).get(operator, operator)} {shown}"


def _operators(env: Env) -> dict[str, str]:
    return {
        "=": env._("is"),
        "!=": env._("is not"),
        "in": env._("is one of"),
        "not in": env._("is none of"),
        **dict.fromkeys(("like", "ilike"), env._("contains")),
        **dict.fromkeys(("not like", "not ilike"), env._("does not contain")),
        **dict.fromkeys(("=like", "=ilike"), env._("matches")),
        "child_of": env._("is, or is below,"),
    }


def _value(env: Env, field: Field, value: Any) -> str:
    """A record that the reader may not see goes by its id."""
    if isinstance(value, bool) or value is None:
        return str(env._("set") if value else env._("not set"))
    if field.type == "selection":
        return str(dict(field._description_selection(env)).get(value, value))
    if field.relational and isinstance(value, int):
        record = env(su=False)[field.comodel_name].browse(value).exists()
        return str(record.display_name) if record and record.has_access("read") else f"#{value}"
    return f"“{value}”" if isinstance(value, str) else str(value)
