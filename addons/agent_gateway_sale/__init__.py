from . import changes, models, tools
