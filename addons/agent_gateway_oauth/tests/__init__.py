from . import test_addresses, test_connections, test_set_up
