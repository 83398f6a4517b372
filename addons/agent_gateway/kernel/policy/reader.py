"""Read a YAML policy file against its format, keeping the line of every value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from ..core.canonical import Json
from ..core.sentences import Joined
from ..core.text import UNSTORABLE, quote, suggest

MAX_BYTES = 1_048_576
MAX_NODES = 100_000
MAX_DEPTH = 24
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TAG = "tag:yaml.org,2002:"

Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    path: Path
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return str(self.sentence)

    @property
    def sentence(self) -> Joined:
        place = [f"line {self.line}"] if self.line else []
        place += [" > ".join(s for s in self.path if isinstance(s, str))] if self.path else []
        return Joined(f"{', '.join(place)}: " if place else "", self.message)


class PolicyError(Exception):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


class PolicyFile:
    """A parsed file. ``content`` has the format's shape; its names are not yet checked."""

    def __init__(self, data: bytes, file_format: Json) -> None:
        self._lines: dict[Path, int] = {}
        self._problems: list[Problem] = []
        self._budget = MAX_NODES
        self.content: Json = self._read(_compose(data), file_format, ())
        if self._problems:
            raise PolicyError(self._problems)

    def locate(self, problem: Problem) -> Problem:
        """The problem with the line of its place, or of the nearest place around it."""
        paths = (problem.path[:length] for length in range(len(problem.path), 0, -1))
        line = next((self._lines[path] for path in paths if path in self._lines), None)
        return Problem(problem.path, problem.message, line)

    def _report(self, node: yaml.Node, path: Path, message: str) -> None:
        self._problems.append(Problem(path, message, node.start_mark.line + 1))

    def _spend(self, depth: int) -> None:
        """Aliases are expanded while reading, so their cost is bounded here."""
        self._budget -= 1
        if self._budget < 0 or depth > MAX_DEPTH:
            limits = f"{MAX_NODES} values or {MAX_DEPTH} levels"
            raise PolicyError([Problem((), f"With its aliases the file exceeds {limits}.")])

    def _read(self, node: yaml.Node, shape: Json, path: Path) -> Any:
        self._spend(len(path))
        self._lines.setdefault(path, node.start_mark.line + 1)
        kind = shape["type"]
        if kind == "any":
            return self._untyped(node, path)
        if kind in ("object", "array") and node.tag == _TAG + "null":
            return {} if kind == "object" else []
        if kind == "object" and isinstance(node, yaml.MappingNode):
            return self._mapping(node, shape, path)
        if kind == "array" and isinstance(node, yaml.SequenceNode):
            return [self._read(v, shape["items"], (*path, n)) for n, v in enumerate(node.value)]
        try:
            if kind in ("object", "array") or not isinstance(node, yaml.ScalarNode):
                raise ValueError(f"Expected {_EXPECTED[kind]}.")
            return _scalar(node.value.strip(), shape)
        except ValueError as error:
            self._report(node, path, str(error))
            return None

    def _mapping(self, node: yaml.MappingNode, shape: Json, path: Path) -> Json:
        known, result = shape.get("properties"), {}
        for key, value in self._pairs(node, path, len(path)):
            name = key.value if shape.get("keep_case") else key.value.lower()
            place = (*path, name)
            self._lines[place] = key.start_mark.line + 1
            if known is not None and name not in known:
                self._report(key, path, f"Unknown key {quote(key.value)}.{suggest(name, known)}")
            else:
                result[name] = self._read(value, (known or {}).get(name) or shape["values"], place)
        for name in shape.get("required", ()):
            if name not in result:
                self._report(node, path, f"The key '{name}' is missing.")
        return result

    def _pairs(self, node: yaml.Node, path: Path, depth: int) -> list[tuple[Any, Any]]:
        """A mapping's pairs with its ``<<`` merges resolved; its own keys win."""
        own: dict[str, tuple[Any, Any]] = {}
        merged: dict[str, tuple[Any, Any]] = {}
        for key, value in node.value:
            self._spend(depth)
            if not isinstance(key, yaml.ScalarNode) or UNSTORABLE.search(key.value):
                self._report(key, path, "A key must be a plain name.")
            elif key.tag == _TAG + "merge":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        self._report(key, path, "'<<' merges mappings only.")
                        continue
                    for pair in self._pairs(source, path, depth + 1):
                        merged.setdefault(pair[0].value.lower(), pair)
            elif key.value.lower() in own:
                first = own[key.value.lower()][0].start_mark.line + 1
                self._report(key, path, f"The key {quote(key.value)} repeats line {first}.")
            else:
                own[key.value.lower()] = (key, value)
        return list({**merged, **own}.values())

    def _untyped(self, node: yaml.Node, path: Path) -> Any:
        """A domain's values. Only true and false are booleans: NO is Norway."""
        if isinstance(node, yaml.SequenceNode):
            return [self._read(v, {"type": "any"}, (*path, n)) for n, v in enumerate(node.value)]
        if not isinstance(node, yaml.ScalarNode):
            self._report(node, path, "Expected a list.")
            return None
        if node.tag == _TAG + "null":
            return None
        if node.tag == _TAG + "bool" and node.value.lower() in ("true", "false"):
            return node.value.lower() == "true"
        # Numbers stay as typed, since 01234 may be a postcode. The field's type decides later.
        return node.value


_EXPECTED = {
    "object": "a mapping of keys",
    "array": "a list, such as [a, b]",
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number without separators",
    "number": "a number without separators, such as 2500.5",
}


def _scalar(text: str, shape: Json) -> Any:
    kind = shape["type"]
    if kind == "string":
        if not text or UNSTORABLE.search(text):
            raise ValueError("Expected text.")
        if "enum" in shape and text.lower() not in shape["enum"]:
            choices = ", ".join(shape["enum"])
            raise ValueError(
                f"{quote(text)} is not one of {choices}.{suggest(text, shape['enum'])}"
            )
        return text if shape.get("keep_case") else text.lower()
    try:
        if kind == "boolean":
            return _TRUTH[text.lower()]
        number = int(text) if kind == "integer" else float(text)
    except (KeyError, ValueError):
        raise ValueError(f"Expected {_EXPECTED[kind]}, not {quote(text)}.") from None
    if not shape["minimum"] <= number <= shape["maximum"]:
        raise ValueError(f"{text} is not between {shape['minimum']} and {shape['maximum']}.")
    return number


def _compose(data: bytes) -> yaml.Node:
    if len(data) > MAX_BYTES:
        raise PolicyError([Problem((), "The file is larger than 1 MB.")])
    try:
        root: yaml.Node | None = yaml.compose(data, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        problems = [Problem((), f"Not valid YAML: {error.problem}.", line)]
        before, space, _ = data.partition("\N{NO-BREAK SPACE}".encode())
        if space:  # Pasted from a web page, it looks like a space and is none to YAML.
            hint = "This line has a no-break space. Replace it with an ordinary one."
            problems.append(Problem((), hint, before.count(b"\n") + 1))
        raise PolicyError(problems) from None
    except yaml.YAMLError as error:
        reason = str(error).splitlines()[0]
        raise PolicyError([Problem((), f"Save the file as UTF-8 text ({reason}).")]) from None
    except RecursionError:
        raise PolicyError([Problem((), f"The file nests over {MAX_DEPTH} levels.")]) from None
    if root is None or root.tag == _TAG + "null":
        raise PolicyError([Problem((), "The file is empty.")])
    return root
