from .chatter import pack
from . import describe, employee, partners, proposals, records
