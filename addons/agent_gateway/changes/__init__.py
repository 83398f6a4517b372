"""The kinds of change that can be proposed, their dry run, and their guards."""

from . import watch, operation, create, write, undo
