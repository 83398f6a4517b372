"""Sentences that an agent or a command reads in English, and a person in their own language."""

from typing import Any


class Sentence(str):
    """The English text, which remembers how it was made."""

    source: str
    values: dict[str, object]

    def said(self, env: Any) -> str:
        return str(env._(self.source, **{name: say(env, v) for name, v in self.values.items()}))


def _lt(source: str, /, **values: object) -> Sentence:
    """Odoo's translation export finds it by this name."""
    sentence = Sentence(source % values)
    sentence.source, sentence.values = source, values
    return sentence


def say(env: Any, text: object) -> str:
    return text.said(env) if isinstance(text, Sentence) else str(text)


class Joined(Sentence):
    """Several texts, one after the other."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> "Joined":
        joined = super().__new__(cls, "".join(parts))
        joined.parts = parts
        return joined

    def said(self, env: Any) -> str:
        return "".join(say(env, part) for part in self.parts)
