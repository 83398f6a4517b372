from .chatter import pack
from . import describe, partners, proposals, records
