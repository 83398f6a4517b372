"""Import paths that addons written against release 1.0 use, each with today's module."""

import importlib
import sys

MOVED = {
    "changes.review": "changes.sections",
    "core.policy_file": "policy.reader",
    "core.policy_format": "policy.policy_format",
    "scope.types": "orm.types",
    "scope.values": "orm.values",
    "scope.views": "declarations.tool",
    "tools.registry": "declarations.tool",
}

for old, new in MOVED.items():
    sys.modules[f"{__package__}.{old}"] = importlib.import_module(f".{new}", __package__)
