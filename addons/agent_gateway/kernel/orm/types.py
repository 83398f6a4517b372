"""Names for Odoo's objects, whose attributes exist only once a registry has been built."""

from typing import Any, TypeAlias

Cursor: TypeAlias = Any
Env: TypeAlias = Any
Field: TypeAlias = Any
Records: TypeAlias = Any

TEXT_TYPES = ("char", "text", "html")
NUMBER_TYPES = ("integer", "float", "monetary")
TIME_TYPES = ("date", "datetime")
LIST_TYPES = ("one2many", "many2many")
SHOWN_ONLY_TYPES = ("properties", "reference", "many2one_reference")
"""They can be read, and neither filtered nor written."""
