from . import test_addons, test_jobs
