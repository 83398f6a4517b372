"""Between a policy's lists of denials and the form, which picks whole names and types patterns."""

from ..kernel.core.canonical import Json
from ..kernel.orm.types import Records


def words(text: str | None) -> list[str]:
    return (text or "").lower().replace(",", " ").split()


def picked(agent: Records, kind: str) -> dict[str, int]:
    """The denials of ``models`` or of ``fields`` that name just one, each with its id."""
    env, names = agent.env, words(agent[f"denied_{kind}"])
    if kind == "models":
        return {name: env["ir.model"]._get_id(name) for name in names if name in env}
    return {
        text: env["ir.model.fields"]._get_ids(model)[name]
        for text in names
        for model, _, name in [text.rpartition(".")]
        if model in env and name in env[model]._fields
    }


def patterns(agent: Records, kind: str) -> list[str]:
    whole = picked(agent, kind)
    return [name for name in words(agent[f"denied_{kind}"]) if name not in whole]


def denials_from(agent: Records) -> Json:
    models = [*agent.denied_model_ids.mapped("model"), *words(agent.denied_model_patterns)]
    fields = [f"{field.model}.{field.name}" for field in agent.denied_field_ids]
    fields += words(agent.denied_field_patterns)
    return {"denied_models": " ".join(models), "denied_fields": " ".join(fields)}
