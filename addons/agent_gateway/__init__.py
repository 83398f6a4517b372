from . import cli
from .prerequisites import check, lacking

# Odoo 18 imports every addon that has a command, installed or not, and must survive that.
if not lacking():
    # The models come first, since the packs among the tools inherit from them.
    from . import models, api, controllers, tools, wizards
    from .hooks import install, uninstall
