from . import test_addresses, test_set_up
