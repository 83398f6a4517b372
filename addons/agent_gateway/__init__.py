from . import cli
from .prerequisites import check, lacking

# Odoo 18 imports every addon that has a command, installed or not, and must survive that.
if not lacking():
    from . import api, controllers, models, tools, wizards, released
    from .hooks import install, uninstall
