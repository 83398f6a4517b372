"""Which records and fields of one model a call may reach. Their values are not yet masked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from odoo.models import BaseModel
from odoo.tools import SQL, Query

from .. import compat
from ..core.canonical import Json
from ..core.domain import Domain, check_complete
from ..core.errors import Refusal, Wanted, never_possible, not_in_policy, operator_lacks
from ..core.text import quote, suggest
from ..orm import columns
from ..orm.fetching import without_prefetch
from ..orm.twins import ADDRESS_HOLDERS
from ..orm.types import Field, Records
from ..policy import meaning, patterns
from ..policy.compiled import Grant
from .access import Access

# PostgreSQL's pattern for every name in which `masks.ADDRESS` finds an email address.
_HOLDS_ADDRESS = r'@[^ <>"(),;.]+\.'

_Own = TypeVar("_Own", bound="Bounds")


class Bounds:
    def __init__(self, call: Access, grant: Grant) -> None:
        self.call = call
        self.grant = grant
        self.model: Records = call.env[grant.model]
        self._as_operator: Records | None = (
            None if call.operator_env is None else call.operator_env[grant.model]
        )

    def _models(self) -> list[Records]:
        return [self.model] if self._as_operator is None else [self.model, self._as_operator]

    def is_open(self, operation: str = "read") -> bool:
        """Whether the agent's user and the operator both hold this right on the model."""
        return all(model.has_access(operation) for model in self._models())

    def may_access(self, name: str, operation: str = "read") -> bool:
        """Whether Odoo's field groups allow it. For a granted field, the operator's are enough."""
        field = self.model._fields[name]
        if not field.groups:
            return True
        models = self._models()[-1:] if self.grant.names(name) else self._models()
        return all(compat.may_access_field(model, field, operation) for model in models)

    def check_field(self, name: str, operation: str = "read") -> None:
        """Refuse a granted field that Odoo keeps for some groups, saying whose right is missing."""
        if self.may_access(name, operation):
            return
        field, caller = self.model._fields[name], self.call.caller
        if caller.operator_id:
            raise operator_lacks(caller.operator, f"{operation} {field}")
        raise Refusal(
            "policy_denied",
            f"The policy grants {field}, which Odoo keeps for certain groups. It takes a key whose"
            " operator may see it.",
            cause="operator_rights",
        )

    @cached_property
    def readable(self) -> list[str]:
        return [name for name in self.grant.read if self.may_access(name)]

    def field(self, name: str) -> Field:
        """A field that the agent named. Hidden and missing ones get the same answer."""
        if name != "id" and name not in self.readable:
            if patterns.is_secret(name):
                raise never_possible(f"{quote(name)} is a secret, closed to every agent.")
            if name in self.grant.read:
                self.check_field(name)
            raise not_in_policy(
                f"{quote(name)} is not a field of {self.grant.model} that this agent may read."
                f"{suggest(name, self.readable)} Readable: {', '.join(['id', *self.readable])}.",
                Wanted("read", self.grant.model, name) if name in self.model._fields else None,
            )
        return self.model._fields[name]

    def shows(self, name: str) -> bool:
        """Whether the agent sees this field's real value."""
        return name == "id" or (name in self.readable and name not in self.grant.masks)

    def shows_whole(self, name: str) -> bool:
        """Whether it does so for every record: a name can be a masked email address."""
        return self.shows(name) and not (self.grant.hides_addresses and name in ADDRESS_HOLDERS)

    def can_filter(self, name: str) -> bool:
        """Whether a tool's own domain or order may use a field."""
        return name not in self.grant.hidden and self.may_access(name)

    def domain(self, domain: Sequence[Any] = (), using: Iterable[str] = ()) -> Domain:
        """A tool's domain inside the policy's, the company's and the operator's.

        ``using`` names further fields that shape the result, by sorting or grouping.
        """
        check_complete(domain)
        used = {term[0].split(".")[0] for term in domain if not isinstance(term, str)}
        used.update(using)
        if hidden := sorted(used & self.grant.hidden):
            message = f"{hidden[0]} is masked or hidden, so it cannot filter, sort or group."
            raise Refusal("policy_denied", message)
        bounds = list(self._limits)
        if self.grant.hides_addresses and used & ADDRESS_HOLDERS:
            query = self.everything()
            query.add_where(SQL(" AND ").join(self._without_addresses(used, query)))
            bounds.append(("id", "in", query))
        return [*bounds, *domain]

    def _without_addresses(self, names: Iterable[str], query: Query) -> list[SQL]:
        """A name that is a masked email address would give it away, letter by letter."""
        named = sorted(ADDRESS_HOLDERS.intersection(names)) if self.grant.hides_addresses else ()
        # Raw query: domains have no regular expressions. It only narrows a search.
        return [SQL("COALESCE(%s, '') !~ %s", self.column(n, query), _HOLDS_ADDRESS) for n in named]

    def everything(self) -> Query:
        """The whole table, for a condition that a domain cannot hold. No bound applies to it."""
        return Query(self.model.env, self.model._table, self.model._table_sql)

    def query(self, domain: Sequence[Any] = (), using: Iterable[str] = ()) -> Query:
        """The records in scope, as a part of another query."""
        found = without_prefetch(self.model)._search(self.domain(domain, using))
        if found.is_empty():  # Odoo's shortcut for nothing has no table to select from.
            found = self.everything()
            found.add_where(SQL("FALSE"))
        return found

    def column(self, name: str, query: Query) -> SQL:
        return self.model._field_to_sql(self.model._table, name, query)

    def with_archived(self: _Own) -> _Own:
        """The same bounds, archived records included: documents outlive what they name."""
        wider = type(self)(self.call, replace(self.grant, active=None))
        wider.model = wider.model.with_context(active_test=False)
        return wider

    @property
    def archive_flag(self) -> str | None:
        """The field that tells archived records from the others, unless that is hidden."""
        name = self.model._active_name
        return name if name and self.can_filter(name) else None

    @property
    def archived_word(self) -> str:
        """What people call an archived record of this model, such as a lost deal."""
        meant = meaning.profile(self.model).archived_are
        return f"{meant} or archived" if meant else "archived"

    def state_view(self) -> None:
        """Say what narrows a list or a total, in the same words whether it hid anything or not."""
        caller, view = self.call.caller, self.call.remarks.view
        if caller.operator_id:
            view.append(f"Only what {caller.operator_name} ({caller.operator}) may see in Odoo.")
        if self.grant.own:
            view.append(f"Only their own {self.grant.model} records.")
        if self.grant.domain:
            view.append(f"Only the {self.grant.model} records that this agent's policy allows.")
        if self.grant.model in self.call.policy.narrowed:
            view.append(f"Only the {self.grant.model} records that this agent's groups allow.")

    @cached_property
    def _limits(self) -> Domain:
        bounds = list(self.grant.domain)
        if self.grant.active:
            bounds.append((self.grant.active, "=", True))
        if self.grant.own:
            bounds.append((self.grant.own, "in", self.operator_ids()))
        company = self.model._fields.get("company_id")
        if (
            company
            and company.comodel_name == "res.company"
            and (company.store or company.inherited)
        ):
            # Not every model has a multi-company rule, and some rules make exceptions.
            bounds.append(("company_id", "in", [*self.call.caller.company_and_parents, False]))
        if self._as_operator is not None:
            bounds.append(("id", "in", self._visible_to(self._as_operator)))
        return bounds

    def _visible_to(self, operator: Records) -> Query:
        """The query is built once a call. It runs anew within each search."""
        known = self.call.operators_records
        if operator._name not in known:
            if not operator.has_access("read"):
                raise operator_lacks(self.call.caller.operator, f"read {self.grant.model}")
            every = without_prefetch(operator).with_context(active_test=False)
            known[operator._name] = every._search([])
        return known[operator._name]

    def operator_ids(self) -> list[int]:
        """The operator as the field ``grant.own`` names people: a user, contact or employee."""
        # sudo: only for the ids of the operator's own contact and employee.
        user = self.call.env["res.users"].sudo().browse(self.call.caller.operator_id)
        kind = self.model._fields[self.grant.own].comodel_name
        paths = {"res.users": "id", "res.partner": "partner_id.id", "hr.employee": "employee_id.id"}
        return list(user.mapped(paths[kind])) if kind in paths else []

    def search(
        self,
        domain: Domain,
        *,
        order: str = "id",
        limit: int | None = None,
        offset: int = 0,
        fetch: Sequence[str] = (),
    ) -> Records:
        """Records for a tool's own use. What it returns of them goes through ``read``."""
        return self.model.search_fetch(
            self._sortable(domain, order), list(fetch), offset=offset, limit=limit, order=order
        )

    def stored(
        self,
        domain: Domain,
        names: Sequence[str],
        *,
        order: str = "id",
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Json]:
        """Unmasked values, which reach a reply only through ``rendering.rows``."""
        paging = {"order": order, "limit": limit, "offset": offset}
        # Odoo computes some restricted fields as zero for a user outside their groups.
        fields, operator = self.model._fields, self._as_operator
        lent = [
            n for n in names if operator is not None and fields[n].groups and not fields[n].store
        ]
        own = [name for name in names if name not in lent]
        rows = columns.search_read(self.model, self._sortable(domain, order), own, **paging)
        if operator is not None and lent:
            found = operator.browse(row["id"] for row in rows).read(lent, load=None)
            rows = [row | more for row, more in zip(rows, found, strict=True)]
        return rows

    def count(self, domain: Domain, limit: int | None = None) -> int:
        return int(self.model.search_count(self.domain(domain), limit=limit))

    def totals(
        self,
        domain: Domain,
        by: Sequence[str],
        measures: Sequence[str],
        *,
        order: str | None = None,
        limit: int | None = None,
    ) -> list[tuple[Any, ...]]:
        """A row for each group: its keys, then its measures, as in ``amount_total:sum``.

        A related record is given by its id. No hidden field may group or be measured, and the
        figures are not masked, so a tool asks ``call.hides`` before it shows one.
        """
        used = [spec.split(":")[0] for spec in (*by, *measures) if spec != "__count"]
        paging = {"order": order, "limit": limit}
        rows = self.model._read_group(self.domain(domain, used), by, measures, **paging)
        return [tuple(v.id if isinstance(v, BaseModel) else v for v in row) for row in rows]

    def less_than(self, name: str, other: str) -> Domain:
        """A domain for the records in which one number is below another."""
        self.domain((), (name, other))  # It refuses a hidden one.
        query = self.everything()
        # Raw query: a domain cannot compare two fields. It only narrows a search.
        query.add_where(SQL("%s < %s", self.column(name, query), self.column(other, query)))
        return [("id", "in", query)]

    def leaves_out(self, wanted: Domain, counted: Domain) -> bool:
        """Whether the company has records like ``wanted`` that are not among the ``counted`` ones.

        It is for a figure that would be wrong without them, and not just partial.
        """
        own = [("company_id", "=", self.call.caller.company_id), *wanted]
        return bool(self.model.search_count([*own, ("id", "not in", self.query(counted))], limit=1))

    def _sortable(self, domain: Domain, order: str) -> Domain:
        return self.domain(domain, [term.split()[0].split(".")[0] for term in order.split(",")])

    def get(self, ids: int | Sequence[int], domain: Sequence[Any] = ()) -> Records:
        """The records with these ids, or ``not_found`` alike for a hidden and a missing one."""
        wanted = [ids] if isinstance(ids, int) else list(ids)
        found = set(self.search([("id", "in", wanted), *domain]).ids)
        if missing := [record_id for record_id in wanted if record_id not in found]:
            gone = [("id", "=", missing[0]), *domain]
            if self.grant.active and self.archive_flag and self.with_archived().count(gone, 1):
                message = f"The {self.grant.model} with id {missing[0]} is {self.archived_word}."
                raise Refusal("not_found", f"{message} Tell the user: a person can restore it.")
            raise Refusal(
                "not_found",
                f"No {self.grant.model} with id {missing[0]} is available to this agent."
                " Search for the record instead of guessing its id.",
            )
        self.call.subjects.name(self.grant.model, wanted)
        return self.model.browse(wanted)

    def allows(self, operation: str, records: Records) -> bool:
        return all(model.browse(records.ids).has_access(operation) for model in self._models())

    def check(self, operation: str, records: Records | None = None) -> None:
        """Refuse unless the policy, the agent's user and the operator all allow this."""
        if operation != "read" and not self.grant.writable:
            message = f"This agent's policy makes {self.grant.model} read-only."
            raise not_in_policy(message, Wanted("mode", self.grant.model))
        for model in self._models():
            if not model.browse(records.ids if records else ()).has_access(operation):
                right = f"{operation} this {model._name}"
                if model is self._as_operator:
                    raise operator_lacks(self.call.caller.operator, right)
                raise Refusal("policy_denied", f"The agent's user may not {right}.")


def naming_bounds(call: Access, model: str) -> Bounds | None:
    """The bounds that decide on related records of a model, if the policy has any."""
    grant = call.policy.grant_of(model)
    return bounds if grant and (bounds := Bounds(call, grant)).is_open() else None
