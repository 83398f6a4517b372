from . import endpoint, export
