from importlib.util import find_spec

from . import models, tools

# The changelog tells an author to remove their own kind of proposal. What it filed must still open.
if find_spec("odoo.addons.agent_gateway.changes"):
    from . import operation
