from . import test_addons, test_grants, test_jobs
