from . import (
    test_access,
    test_calls,
    test_filters,
    test_keys,
    test_masks,
    test_parsers,
    test_policy_files,
    test_proposal_approval,
    test_proposal_forgery,
    test_proposals,
    test_reads,
)
