from . import registry, describe, partners, proposals, records
