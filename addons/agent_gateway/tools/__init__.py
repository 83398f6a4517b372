from . import chatter, describe, partners, proposals, records
