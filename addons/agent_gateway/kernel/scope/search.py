"""The search that forgives. A value that the agent cannot see has no part in any match.

The names to search are fields of the model, or ``relation.field`` for a related record's.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from odoo.tools import SQL, Query

from ..core import phones, words
from ..core.canonical import Json
from ..core.domain import Domain
from ..core.errors import Refusal
from ..orm.types import Field
from . import free_text, lookups
from .bounds import Bounds, naming_bounds

NEAR = 0.74
MAX_NEAR = 5
MAX_CANDIDATES = 100


class _Related(NamedTuple):
    link: Field
    bounds: Bounds
    name: str


def _own(scope: Bounds, names: Sequence[str]) -> list[str]:
    return [name for name in names if "." not in name and scope.shows(name)]


def _related(scope: Bounds, names: Sequence[str]) -> Iterator[_Related]:
    for link, _, name in (name.partition(".") for name in names if "." in name):
        if scope.shows(link):
            field = scope.model._fields[link]
            bounds = naming_bounds(scope.call, field.comodel_name)
            if bounds and bounds.shows(name):
                yield _Related(field, bounds, name)


def _looked_up(scope: Bounds, text: str, names: Sequence[str]) -> list[str]:
    hidden = (name for name in names if "." not in name and not scope.shows(name))
    return [name for name in hidden if lookups.offers(scope, name) and lookups.fits(name, text)]


def not_searched(scope: Bounds, text: str, names: Sequence[str]) -> list[str]:
    """The masked fields that could have held a match."""
    done = _looked_up(scope, text, names)
    return [name for name in names if name in scope.grant.masks and name not in done]


def matching(scope: Bounds, text: str | None, names: Sequence[str]) -> Domain:
    if not text:
        return []
    own, query = _own(scope, names), scope.everything()
    found = [lookups.condition(scope, n, text, query) for n in _looked_up(scope, text, names)]
    if not (own or found):
        message = f"{scope.grant.model} cannot be searched by text: those fields are masked."
        raise Refusal("policy_denied", message)
    if own:
        related = list(_related(scope, names))
        found.append(_by_words(scope, words.patterns(text), own, related, query))
    if phones.is_number(text):
        found += [_by_digits(scope, n, text, query) for n in own if phones.is_phone_field(n)]
    query.add_where(lookups.any_of(found))
    return [("id", "in", _first(scope, query) if len(text.split()) > 1 else query)]


def holding(scope: Bounds, patterns: list[str], names: Sequence[str]) -> Domain:
    """A domain for the records that hold every pattern, in fields that the agent sees."""
    own, query = _own(scope, names), scope.everything()
    if not (own and patterns):
        return [("id", "=", 0)]
    query.add_where(_by_words(scope, patterns, own, list(_related(scope, names)), query))
    return [("id", "in", _first(scope, query))]


def by_whole_value(scope: Bounds, text: str, names: Sequence[str]) -> Domain:
    """For a text that has the shape of an email or a phone among these fields. Else it is empty."""
    query, found = scope.everything(), []
    for name in (name for name in names if "email" in name or phones.is_phone_field(name)):
        if scope.shows(name) and lookups.fits(name, text):
            found.append(lookups.equals(scope, name, text, query))
        elif lookups.offers(scope, name) and lookups.fits(name, text):
            found.append(lookups.condition(scope, name, text, query))
    query.add_where(lookups.any_of(found))
    return [("id", "in", query)] if found else []


def related_names(
    scope: Bounds, rows: list[Json], names: Sequence[str]
) -> tuple[dict[int, str], dict[int, str]]:
    """By row: the names in its lists, such as a variant's values, and that of its parent."""
    listed: dict[int, str] = {}
    above: dict[int, str] = {}
    for link, bounds, name in _related(scope, names):
        is_list = link.type != "many2one"
        linked = {row["id"]: row[link.name] if is_list else [row[link.name]] for row in rows}
        if ids := sorted({one for own in linked.values() for one in own if one}):
            found = bounds.stored([("id", "in", ids)], [name], order=name)
            known = {row["id"]: row[name] for row in found if row[name]}
            for row_id, own in linked.items():
                joined = ", ".join(known[one] for one in sorted(own) if one in known)
                (listed if is_list else above)[row_id] = joined
    return listed, above


def _first(scope: Bounds, matches: Query) -> Query:
    """Few records match several words. PostgreSQL expects many, and would try each in order."""
    query = scope.everything()
    # Raw query: an array is made once, before anything else.
    query.add_where(SQL("%s = ANY(ARRAY(%s))", scope.column("id", query), matches.select()))
    return query


def in_fields(scope: Bounds, text: str, names: Sequence[str]) -> Domain | None:
    """For an argument such as ``phone``. None if the agent can search none of these fields."""
    query, found = scope.everything(), []
    for name in names:
        if scope.shows(name) and phones.is_phone_field(name):
            found.append(_by_digits(scope, name, text, query))
        elif scope.shows(name):
            column = scope.column(name, query)
            # Raw query: it only narrows a search.
            found.append(SQL("strpos(lower(%s), lower(%s)) > 0", column, text.strip()))
        elif lookups.offers(scope, name):
            found.append(lookups.condition(scope, name, text, query))
    query.add_where(lookups.any_of(found))
    return [("id", "in", query)] if found else None


def _by_digits(scope: Bounds, name: str, text: str, query: Query) -> SQL:
    # Raw query: domains have no regular expressions. It only narrows a search.
    return SQL("%s ~ %s", lookups.digits(scope.column(name, query)), phones.part(text))


def _joined(scope: Bounds, names: Sequence[str], query: Query) -> SQL:
    columns = SQL(", ").join(without_addresses(scope, name, query) for name in names)
    return SQL("concat_ws(%s, %s)", "\n", columns)


def without_addresses(scope: Bounds, name: str, query: Query) -> SQL:
    """A column less any masked address, which a search would give away letter by letter."""
    column, field = scope.column(name, query), scope.model._fields[name]
    is_masked = scope.grant.hides_addresses or free_text.masks(scope.call, scope.grant.model).email
    if not (is_masked and free_text.is_free(field)):
        return column
    # Raw query: it only narrows a search. Few texts have an "@", and only those cost more.
    return SQL(
        "CASE WHEN strpos(%(text)s, '@') > 0 THEN regexp_replace(%(text)s, %(address)s, '', 'g')"
        " ELSE %(text)s END",
        text=column,
        address=free_text.ADDRESS,
    )


def _by_words(
    scope: Bounds, patterns: list[str], own: list[str], related: list[_Related], query: Query
) -> SQL:
    """Every word is somewhere. A parent's name alone would find all who belong to it."""
    held = _joined(scope, own, query)
    links = [one for one in related if len(patterns) > 1 or one.link.type != "many2one"]
    # Raw query: domains have no regular expressions. It only narrows a search.
    parts = [
        lookups.any_of(
            [SQL("%s ~ %s", held, word), *(_links_to(scope, one, word, query) for one in links)]
        )
        for word in patterns
    ]
    if any(one.link.type == "many2one" for one in links):
        parts.insert(0, SQL("%s ~ %s", held, "|".join(patterns)))
    return SQL("(%s)", SQL(" AND ").join(parts))


def _names_of(related: _Related) -> SQL:
    bounds, name = related.bounds, related.name
    visible = bounds.query([], [name])
    columns = bounds.column("id", visible), bounds.column(name, visible)
    return SQL("%s AS related (id, name)", visible.subselect(*columns))


def _links_to(scope: Bounds, related: _Related, pattern: str, query: Query) -> SQL:
    # Raw query: the related records come from Odoo's own query, with their access rules.
    link, found = related.link, SQL("related.name ~ %s", pattern)
    if link.type == "many2one":
        linked = SQL("related.id = %s", scope.column(link.name, query))
        # For EXISTS, PostgreSQL would first match every record of the related model.
        return SQL("(SELECT %s FROM %s WHERE %s)", found, _names_of(related), linked)
    own, table, other = map(SQL.identifier, (link.column1, link.relation, link.column2))
    return SQL(
        "%s IN (SELECT %s FROM %s JOIN %s ON related.id = %s WHERE %s)",
        *(scope.column("id", query), own, table, _names_of(related), other, found),
    )


def _candidates(
    scope: Bounds, text: str, names: Sequence[str], domain: Domain
) -> list[tuple[int, str]]:
    """The records that share the most pieces with a text, each with what was compared."""
    own = [name for name in _own(scope, names) if not phones.is_phone_field(name)]
    if not (own and (grams := words.grams(text))):
        return []
    query = scope.query(domain)
    held = query.select(scope.column("id", query), SQL("lower(%s)", _joined(scope, own, query)))
    score = SQL(" + ").join(SQL("(strpos(text, %s) > 0)::int", gram) for gram in grams)
    # Raw query: Odoo's own, with its access rules, ranked so that only the best few are fetched.
    # OFFSET 0 has each row's text made once, and not once for each piece.
    ranked = SQL(
        """SELECT id, text FROM (%s OFFSET 0) AS held (id, text)
            ORDER BY %s DESC, length(text), id LIMIT %s""",
        *(held, score, MAX_CANDIDATES),
    )
    return list(scope.model.env.execute_query(ranked))


def near(scope: Bounds, text: str, names: Sequence[str], domain: Domain) -> list[int]:
    """The ids of the few records that were probably meant, the likeliest first."""
    found = dict(_candidates(scope, text, names, domain))
    for link, bounds, name in _related(scope, names):
        if link.type == "many2one" and found and len(text.split()) > 1:
            rows = scope.stored([("id", "in", list(found))], [link.name])
            wanted = [("id", "in", [row[link.name] for row in rows if row[link.name]])]
            named = bounds.stored(wanted, [name], order=name)
            above = {row["id"]: row[name] or "" for row in named}
            for row in rows:
                held = found[row["id"]]
                if any(words.likeness(word, held) >= NEAR for word in text.split()):
                    found[row["id"]] = f"{held} {above.get(row[link.name], '')}"
    scores = {record_id: words.likeness(text, held) for record_id, held in found.items()}
    return [i for i in sorted(scores, key=lambda i: -scores[i]) if scores[i] >= NEAR][:MAX_NEAR]
