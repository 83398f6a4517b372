"""Import paths that addons written against release 1.0 use, each with today's module."""

import importlib
import sys

MOVED = {
    "changes.review": "kernel.executor.sections",
    "core.policy_file": "kernel.policy.reader",
    "core.policy_format": "kernel.policy.policy_format",
    "scope.types": "kernel.orm.types",
    "scope.values": "kernel.orm.values",
    "scope.views": "kernel.declarations.tool",
    "tools.registry": "kernel.declarations.tool",
}

for old, new in MOVED.items():
    sys.modules[f"{__package__}.{old}"] = importlib.import_module(f".{new}", __package__)
