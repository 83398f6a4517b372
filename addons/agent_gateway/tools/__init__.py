from . import describe, partners, proposals, records
