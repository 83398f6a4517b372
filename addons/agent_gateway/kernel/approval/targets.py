"""The records that a proposal is about, by which people search for it."""

from collections import defaultdict

from ..declarations.contacts import PARTNER
from ..executor.plan import Plan
from ..orm.types import Env, Records
from ..policy import meaning


def tag(model: str, record_id: int) -> str:
    return f" {model}:{record_id} "


def of(env: Env, plan: Plan, made: list[Records]) -> str:
    """Those that it changes or has made, and the documents and contacts that they belong to."""
    found = [(record._name, record.id) for record in made]
    for entry in (entry for entry in plan.diff if entry["model"] in env):
        model = env[entry["model"]]
        found.append((model._name, entry["id"]))
        parents = meaning.parent_fields(model)
        for name, both in entry["changes"].items():
            field = model._fields.get(name)
            is_contact = field and (field.type, field.comodel_name) == ("many2one", PARTNER)
            if is_contact or field in parents:
                found.append((field.comodel_name, both["to"]))
    for model in {entry["model"] for entry in plan.diff if entry["model"] in env}:
        ids = [entry["id"] for entry in plan.diff if entry["model"] == model and entry["id"]]
        for field in meaning.parent_fields(env[model]):
            documents = env[model].browse(ids).exists()[field.name]
            found += [(documents._name, document_id) for document_id in documents.ids]
    return "".join(tag(model, i) for model, i in dict.fromkeys(found) if i and i > 0)


def named(proposals: Records, operator: str, name: object) -> list[int]:
    """The ids of those about a record that the current user finds by this name."""
    about: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in proposals._gateway_sudo().read(["targets"]):
        for model, _, record_id in (one.partition(":") for one in (row["targets"] or "").split()):
            about[model][int(record_id)].append(row["id"])
    env, found = proposals.with_context(active_test=False).env, []
    for model, by_id in about.items():
        if model in env and env[model].has_access("read"):
            wanted = [("id", "in", list(by_id)), ("display_name", operator, name)]
            found += [own for record in env[model].search(wanted) for own in by_id[record.id]]
    return found
