from ..declarations import tool
from . import describe, partners, proposals, records
