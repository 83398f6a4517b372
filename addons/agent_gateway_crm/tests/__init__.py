from . import test_deals
