from . import models, rfq
