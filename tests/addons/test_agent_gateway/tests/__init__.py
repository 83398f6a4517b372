from . import test_any_model, test_back_doors, test_dry_run, test_kit
