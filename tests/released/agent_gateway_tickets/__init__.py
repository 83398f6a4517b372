from . import models, operation, tools
