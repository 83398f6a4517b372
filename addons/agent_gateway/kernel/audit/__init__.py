"""The evidence: a hash chain, its signed checkpoints, their verification and the archive."""
