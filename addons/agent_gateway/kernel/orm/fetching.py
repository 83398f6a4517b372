"""How much of a record Odoo fetches when one field of it is read."""

from .types import Records


def without_prefetch(records: Records) -> Records:
    """For a record rule or an author, which read a field or two: Odoo would fetch them all."""
    return records.with_context(prefetch_fields=False)
