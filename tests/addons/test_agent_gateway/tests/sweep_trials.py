"""Every write and create that some policy could grant, each with a value to try."""

import random
from datetime import timedelta
from typing import NamedTuple

from odoo import fields
from odoo.addons.agent_gateway.kernel.policy import denials

SIGNIFICANT = ("partner_id", "user_id", "employee_id", "product_id", "product_tmpl_id")


class Trial(NamedTuple):
    model: str
    record: int | None
    """None for a create."""
    values: dict


def grantable(model, *, creating):
    env, none = model.env, denials.NO_DENIALS
    return [
        name
        for name, field in sorted(model._fields.items())
        if not denials.write_denial(env, field, none, creating=creating)
    ]


def open_models(env):
    return [env[n] for n in sorted(env) if not denials.model_denial(env[n], denials.NO_DENIALS)]


def policy(env, trials):
    """Rules that grant what the trials set, and let the agent refer to other records."""
    rules, known = {}, {model._name for model in open_models(env)}
    for trial in trials:
        granted = rules.setdefault(trial.model, {}).setdefault(
            "write" if trial.record else "create", []
        )
        granted += [name for name in trial.values if name not in granted]
        for name in trial.values:
            if (target := env[trial.model]._fields[name].comodel_name) in known:
                rules.setdefault(target, {})
    return {model: {"read": ["id"], **rule} for model, rule in rules.items()}


def all_trials(env, seed):
    """Two writes for each field, and a create for each model. A write needs an existing record."""
    rng, trials, empty = random.Random(seed), [], []
    for model in open_models(env):
        written, created = (grantable(model, creating=creating) for creating in (False, True))
        if not (written or created):
            continue
        records = _samples(model)
        for record in records:
            trials += [Trial(model._name, record.id, {n: _other(rng, record, n)}) for n in written]
        trials += [Trial(model._name, None, _new(rng, records[:1], created))] if created else []
        empty += [] if records else [model._name]
    return trials, empty


def _own(model):
    company = "company_id" in model._fields and model._fields["company_id"].store
    return [("company_id", "in", [model.env.ref("base.main_company").id, False])] if company else []


def _samples(model):
    """Those with a history have the most side effects, and an open one takes the most changes."""
    records = model.search(_own(model), order="id", limit=200)
    if model._name == "res.partner":
        invoices = model.env["account.move"].search(
            [("move_type", "=", "out_invoice"), *_own(model)]
        )
        customer = invoices.filtered(lambda move: move.state == "posted").partner_id[:1]
        return customer | customer.child_ids[:1]
    if "state" in model._fields:
        drafts = records.filtered(lambda record: record.state == "draft")
        return (drafts[:1] or records[-1:]) | (records - drafts)[:1]
    return records[:1] | records[-1:]


def _new(rng, sample, names):
    """A copy of an existing record's essentials, with new texts."""
    model_fields = sample._fields
    chosen = [n for n in names if model_fields[n].required or n in ("name", *SIGNIFICANT)]
    chosen += [n for n in ("partner_ids", "project_id", "order_id") if n in names]
    values = {}
    for name in dict.fromkeys(chosen or names[:1]):
        field, held = model_fields[name], sample[name]
        if held and field.type == "many2one":
            values[name] = held.id
        elif held and field.type == "selection":
            values[name] = held
        elif held or field.required or field.type != "many2one":
            values[name] = _other(rng, sample, name)
    return values or {names[0]: _other(rng, sample, names[0])}


def _other(rng, record, name):
    """A value that the record does not have."""
    field, held = record._fields[name], record[name]
    if field.type == "boolean":
        return not held
    if field.type == "selection":
        return rng.choice([v for v in field.get_values(record.env) if v != held] or [held])
    if field.relational:
        domain = [*_own(held), *(field.domain if isinstance(field.domain, list) else ())]
        if field.comodel_name == "res.users":
            domain = [("share", "=", False)]
        ids = rng.choice([[i] for i in (held.search(domain, limit=30) - held).ids] or [[]])
        return [*held.ids[:50], *ids] if field.type == "many2many" else next(iter(ids), None)
    if field.type in ("date", "datetime"):
        today = fields.Date.today() if field.type == "date" else fields.Datetime.now()
        return (today + timedelta(days=400 if "stop" in name or "end" in name else 399)).isoformat()
    if field.type in ("integer", "float", "monetary"):
        return (held or 0) + 3
    return "sweep@example.org" if "mail" in name else f"Sweep {rng.randrange(1000)}"
