"""A change as a typed plan: its rehearsal, its guards, its commit and its undoing."""
