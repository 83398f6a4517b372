from . import (
    test_answers,
    test_any_model,
    test_back_doors,
    test_dry_run,
    test_errors,
    test_kit,
    test_sealed,
    test_shortcuts,
    test_sweep,
    test_texts_and_undo,
    test_totals,
    test_verdicts,
)
