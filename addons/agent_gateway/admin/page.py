"""The agent's page: what it sees and changes, in field labels and the reader's language."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup
from odoo.tools import formatLang

from ..kernel.declarations.catalogue import packs
from ..kernel.declarations.installed import installed
from ..kernel.declarations.tool import Level
from ..kernel.orm.types import Env, Field
from ..kernel.policy import checks, meaning, needs, reach, text_masks
from ..kernel.policy.compiled import Grant, Policy
from . import labels

_WIDTH = 100


class Row(NamedTuple):
    subject: str
    lines: list[str]


class Section(NamedTuple):
    title: str
    rows: list[Row]


def sections(env: Env, policy: Policy) -> list[Section]:
    page = _Page(env, policy)
    found = {
        env._("What it sees"): [*page.records(), *page.names(), *page.figures()],
        env._("What it does with no person"): [*page.writes(needs_person=False), *page.trusted()],
        env._("What needs a person"): [*page.writes(needs_person=True), *page.deciders()],
        env._("What its free text can reveal"): list(page.free_text()),
        env._("Where it stops"): list(page.bounds()),
    }
    nothing = [Row("", [env._("Nothing.")])]
    return [Section(title, rows or nothing) for title, rows in found.items()]


def as_html(env: Env, found: Sequence[Section]) -> Markup:
    return Markup(env["ir.qweb"]._render("agent_gateway.page", {"sections": found}))


def as_text(name: str, found: Sequence[Section]) -> str:
    lines = [name]
    for section in found:
        lines += ["", section.title.upper()]
        for row in section.rows:
            lines += [f"  {row.subject}"] if row.subject else []
            lines += [
                textwrap.fill(line, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 6)
                for line in row.lines
            ]
    return "\n".join(lines)


class _Page:
    def __init__(self, env: Env, policy: Policy) -> None:
        self.env, self.policy, self.document = env, policy, policy.document
        self.facts = reach.facts(env, policy)
        self.labels = {model: labels.of_model(env, model) for model in self.facts["models"]}
        self.grants = sorted(policy.grants.values(), key=lambda grant: self.labels[grant.model])

    def records(self) -> Iterator[Row]:
        for grant in self.grants:
            yield Row(self.labels[grant.model], list(self._seen(grant)))

    def _seen(self, grant: Grant) -> Iterator[str]:
        env, model, facts = self.env, grant.model, self.facts["models"][grant.model]
        if domain := self.document["models"][model].get("domain"):
            yield env._("Records: those where %s.", labels.of_domain(env, model, domain))
        else:
            yield (
                env._("Records: all, archived ones too.")
                if grant.archived
                else env._("Records: all.")
            )
        if grant.own:
            yield env._("Of these, only those of the person for whom it acts.")
        if domain and grant.archived:
            yield env._("Archived ones too.")
        clear = [name for name in facts["read"] if name not in ("id", *facts["masked"])]
        yield env._("Fields: %s.", labels.of_fields(env, model, clear) or env._("none"))
        if facts["masked"]:
            examples = _masks(env)
            masked = (
                f"{labels.of_field(env, model, name)} ({examples[how]})"
                for name, how in facts["masked"].items()
            )
            yield env._("Masked: %s.", ", ".join(sorted(masked)))
        if grant.lookup:
            yield env._(
                "Given the whole value, it finds a record by %s, whether or not that is masked.",
                labels.of_fields(env, model, grant.lookup),
            )
        if grant.meets("read") and {"erp_search_read", "erp_aggregate"} & {*self.policy.tools}:
            yield env._("It can list, filter and total these freely.")

    def names(self) -> Iterator[Row]:
        ruled = {model for model, grant in self.policy.grants.items() if "name" in grant.read}
        named = (self.facts["models"].keys() - self.policy.grants.keys()) | (
            reach.named_references(self.env, self.policy) - ruled
        )
        yield Row(self.env._("Names only"), [f"{labels.of_models(self.env, named)}."])

    def figures(self) -> Iterator[Row]:
        env, documents, lines = self.env, installed(self.env).documents.values(), []
        tools: defaultdict[str, list[str]] = defaultdict(list)
        for tool, models in self.facts["totals"].items():
            tools[labels.of_models(env, models)].append(labels.of_tool(env, tool))
        for models, uses in tools.items():
            lines.append(" ".join([*uses, env._("The figures come from: %s.", models)]))
        for spec in (spec for spec in documents if {*spec.pricing_tools} & {*self.policy.tools}):
            sources = {spec.products.model: spec.products.prices, **spec.price_sources}
            named = (
                f"{labels.of_model(env, model)}: {labels.of_fields(env, model, names)}"
                for model, names in sources.items()
                if names
            )
            lines.append(env._("The price of a new line can tell: %s.", "; ".join(named)))
        if lines:
            yield Row(env._("Figures and totals"), lines)

    def writes(self, *, needs_person: bool) -> Iterator[Row]:
        env, documents = self.env, installed(self.env).documents.values()
        for grant in self.grants:
            names: defaultdict[str, list[str]] = defaultdict(list)
            for one in reach.writes(env, self.policy, grant):
                if one.needs_person == needs_person:
                    names[one.kind].append(one.name)
            lines = []
            if any(grant.model == spec.lines.model for spec in documents):
                names.pop("tool", None)  # Lines are written through their document, which says so.
            if drafting := names.pop("tool", None):
                lines += self._beyond(drafting[0]) if needs_person else self._drafts(drafting)
            lines += [self._written(grant, kind, own) for kind, own in names.items()]
            if lines:
                yield Row(self.labels[grant.model], lines)
        unbound = [
            labels.of_tool(env, tool.name)
            for tool in reach.tools(env, self.policy)
            if tool.level is Level.DRAFT and tool.needs is None and not needs.written_by(env, tool)
        ]
        if unbound and not needs_person:
            yield Row(env._("Other tools"), unbound)
        if not needs_person and reach.applies_itself(self.policy):
            text = env._(
                "It applies its own proposals. One that turns out to touch a price, a bank account"
                " or an outsider still waits for a person."
            )
            yield Row(env._("Approval is off"), [text])

    def _drafts(self, tools: list[str]) -> list[str]:
        return [labels.of_tool(self.env, name) for name in tools]

    def _beyond(self, tool: str) -> list[str]:
        env, catalogue = self.env, installed(self.env)
        own = catalogue.documents[catalogue.tools[tool].pack].limits
        limits, lines = own.of(self.document), []
        if "max_discount" in own.keys:
            most = limits.get("max_discount")
            lines.append(env._("A discount above %s%%.", most) if most else env._("Any discount."))
        if most := limits.get("max_amount"):
            amount = formatLang(env, most, digits=0 if most == int(most) else 2)
            lines.append(env._("An untaxed amount above %s, in the company's currency.", amount))
        if most := limits.get("max_quantity"):
            quantity = formatLang(env, most, digits=0 if most == int(most) else 3)
            lines.append(env._("More than %s of one product.", quantity))
        if limits.get("propose_prices"):
            lines.append(env._("An agreed price, or a change to one that has been sent."))
        lines.append(env._("A change to what a person entered, or to somebody else's draft."))
        if unset := {"max_amount", "max_quantity"}.intersection(own.keys) - limits.keys():
            words = {"max_amount": env._("amount"), "max_quantity": env._("quantity")}
            names = ", ".join(words[key] for key in sorted(unset))
            lines.append(env._("No limit is set on: %s.", names))
        return lines

    def _written(self, grant: Grant, kind: str, names: list[str]) -> str:
        env, model = self.env, grant.model
        if kind == "chatter":
            tools = reach.tools(env, self.policy)
            wanted = {f"chatter.{word}" for word in names}
            using = (t for t in tools if t.level is Level.DRAFT and wanted & {*(t.needs or ())})
            return " ".join(labels.of_tool(env, tool.name) for tool in using)
        if kind == "action":
            actions = meaning.actions(env[model])
            return str(env._("Steps: %s.", ", ".join(actions[name].label(env) for name in names)))
        fields = labels.of_fields(env, model, names)
        sentences = {
            "write": env._("Changing: %s.", fields),
            "create": env._("A new record, with: %s.", fields),
            "after_confirmation": env._("Changing, even once it is confirmed: %s.", fields),
        }
        return str(sentences[kind])

    def trusted(self) -> Iterator[Row]:
        env, lines = self.env, []
        if names := self.document.get("trusted_automations"):
            lines.append(env._("These automations may send messages: %s.", ", ".join(names)))
        if hosts := self.document.get("trusted_hosts"):
            lines.append(env._("Odoo may contact these hosts: %s.", ", ".join(hosts)))
        if lines and self._writes_at_all():
            yield Row(env._("What can leave the company"), lines)

    def _writes_at_all(self) -> bool:
        return any(tool.level is Level.DRAFT for tool in reach.tools(self.env, self.policy))

    def deciders(self) -> Iterator[Row]:
        if not self._writes_at_all():
            return
        env, approval = self.env, self.document["approval"]
        leaving = env._("A message to an outsider or a call to an outside service, unless trusted.")
        yield Row(env._("On any record"), [leaving])
        # sudo: the names of the people who decide, which every colleague may know.
        people = (
            env["res.users"].sudo().search([("login", "in", self.document.get("approvers", []))])
        )
        approvers = ", ".join(people.mapped("name")) or env._("anyone in the Approver group")
        if self.document.get("approvers") and not people:
            approvers = env._("nobody")
        lines = [env._("The approvers: %s.", approvers)]
        if approval.get("by") == "operator":
            lines = [env._("The person for whom it acts.")]
        elif approval.get("by") == "operator_first" and approval["operator_may_approve"]:
            lines = [
                env._(
                    "The person for whom it acts, or an approver, for what they could do by hand."
                ),
                env._("For the rest, a price or anything beyond a limit: %s.", approvers),
            ]
        elif not approval["operator_may_approve"]:
            lines.append(env._("Never the person for whom it acts."))
        yield Row(env._("Who decides"), lines)

    def free_text(self) -> Iterator[Row]:
        env = self.env
        kinds = {
            "read": (env._("Messages and notes"), "odoo_read_messages"),
            "attachments": (env._("Attached files"), "odoo_read_attachment"),
            "activities": (env._("Activities"), "odoo_list_activities"),
        }
        opened = set(self.policy.grants)
        for word, (title, tool) in kinds.items():
            having = [grant.model for grant in self.grants if word in grant.chatter]
            if having and {tool, "odoo_read_messages"} & {*self.policy.tools}:
                yield Row(title, [env._("On: %s.", labels.of_models(env, having))])
        lines = [
            env._(
                "What people typed can hold anything, even a value that is hidden or masked above."
                " So can a name, a description or any other text field."
            )
        ]
        for kind in text_masks.KINDS if opened else ():
            masked = {m for m in opened if text_masks.strategy(env, self.policy, kind, m)}
            what = env._("Email addresses") if kind == "email" else env._("Phone numbers")
            if masked == opened:
                lines.append(env._("%s in such text are masked by their shape.", what))
            elif masked:
                named = {"what": what, "models": labels.of_models(env, masked)}
                lines.append(env._("%(what)s are masked only on: %(models)s.", **named))
            else:
                lines.append(env._("%s in such text are not masked.", what))
        if self.grants:
            yield Row(env._("What is in it"), lines)
        copies = [
            env._(
                "%(copy)s can hold the masked %(source)s.",
                copy=self._named(a),
                source=self._named(b),
            )
            for a, b in checks.readable_copies(env, self.policy)
        ]
        if copies:
            yield Row(env._("Copies"), sorted(copies))

    def _named(self, field: Field) -> str:
        model = labels.of_model(self.env, field.model_name)
        return f"“{model} > {labels.of_field(self.env, field.model_name, field.name)}”"

    def bounds(self) -> Iterator[Row]:
        env, quota = self.env, self.document["quota"]
        lines = [
            env._("It never confirms, delivers, invoices, posts, pays or deletes."),
            env._("It sees and does no more than the person for whom it acts, if there is one."),
        ]
        if companies := self.document.get("companies"):
            lines.append(env._("Each key works in one company, of: %s.", ", ".join(companies)))
        lines += [line for pack in packs(env) for line in pack._page_remarks(self.document)]
        rows, written = (
            formatLang(env, quota[n], digits=0) for n in ("rows_per_day", "writes_per_day")
        )
        lines.append(env._("It reads at most %s rows a day.", rows))
        if self._writes_at_all():
            lines.append(env._("It writes at most %s records a day.", written))
        yield Row("", [*lines, env._("Every call is recorded.")])


def _masks(env: Env) -> dict[str, str]:
    return {
        "email": "j***@example.com",
        "last4": "***2001",
        "initials": "J. D.",
        "hash": env._("a code, the same for equal values"),
        "redact": "***",
    }
