from . import drafting, generic, quotation
