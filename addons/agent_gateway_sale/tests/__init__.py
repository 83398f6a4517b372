from . import (
    test_contract,
    test_drafts,
    test_interference,
    test_limits,
    test_peoples_values,
    test_reading,
    test_review,
    test_revisions,
    test_scope,
)
