from . import changes, cli, controllers, models, tools, wizards
from .hooks import uninstall
