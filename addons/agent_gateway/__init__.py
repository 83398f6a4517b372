from . import api, cli, controllers, models, tools, wizards, released
from .hooks import uninstall
