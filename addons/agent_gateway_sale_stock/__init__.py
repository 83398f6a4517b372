from . import models, tools
from .hooks import grant_stock_rights
