"""What the model is told. A program that uses no MCP imports it from here."""

from .refusals import TEXTS

GUIDANCE: str = TEXTS["guidance"]
