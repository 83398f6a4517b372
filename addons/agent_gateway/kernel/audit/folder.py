"""One database's files outside the database: the signing key and the checkpoints."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TextIO

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ..core.canonical import Json, canonical
from . import chain, checkpoint


class FolderError(OSError):
    """A file of the audit folder is there, and cannot be used."""


def open_private(path: Path, mode: str) -> TextIO:
    """Open for writing. A new file is readable by its owner alone."""
    return open(  # type: ignore[return-value]
        path, mode, encoding="ascii", newline="\n", opener=lambda p, flags: os.open(p, flags, 0o600)
    )


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Open for writing. What a file held stays until all of the new content is on the disk."""
    if not path.is_file():
        with open_private(path, "w") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open_private(draft, "x") as file:
            yield file
            sync(file)
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync(file: IO[Any]) -> None:
    file.flush()
    os.fsync(file.fileno())


def read_checkpoints(path: Path, *, may_be_torn: bool = False) -> Iterator[Json]:
    """``may_be_torn`` passes over a last line whose writing was cut short."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if line.strip() and not (may_be_torn and _is_torn(line)):
                yield _parse_checkpoint(line, f"Line {number} of {path}")


def _is_torn(line: str) -> bool:
    """It lacks its end, and is not just a whole entry that an editor saved without one."""
    if line.endswith("\n"):
        return False
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


def _parse_checkpoint(line: str, where: str) -> Json:
    try:
        entry: Json = json.loads(line)
        if entry["hash"] == chain.entry_hash(chain.content(entry)) and checkpoint.is_signed(entry):
            return entry
    except (ValueError, TypeError, KeyError):
        pass
    raise FolderError(f"{where} is not an intact checkpoint. Restore it from a shipped copy.")


class AuditFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.key_file = path / "signing-key.pem"
        self.checkpoint_file = path / "checkpoints.jsonl"
        self.failure_file = path / "failed-verification.txt"

    def key(self) -> Ed25519PrivateKey | None:
        if not self.key_file.exists():
            return None
        if os.name == "posix" and self.key_file.stat().st_mode & 0o027:
            raise FolderError(f"Other users have access to {self.key_file}. Run chmod 600 on it.")
        try:
            key = serialization.load_pem_private_key(self.key_file.read_bytes(), password=None)
        except (ValueError, TypeError):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise FolderError(f"{self.key_file} is not an unencrypted Ed25519 key in PEM form.")
        return key

    def new_key(self) -> Ed25519PrivateKey:
        """Replace the key, in one step. The caller holds the audit's lock."""
        key = Ed25519PrivateKey.generate()
        pem = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.key_file.with_suffix(".new")
        draft.unlink(missing_ok=True)
        with open_private(draft, "x") as file:
            file.write(pem.decode())
            sync(file)
        draft.replace(self.key_file)
        return key

    def checkpoints(self) -> Iterator[Json]:
        if self.checkpoint_file.exists():
            yield from read_checkpoints(self.checkpoint_file, may_be_torn=True)

    def add(self, entry: Json) -> None:
        """Append a checkpoint, in place of what a full disk or a crash left of the last one."""
        with self.checkpoint_file.open("a+b") as file:
            file.seek(0)
            whole, end, rest = file.read().rpartition(b"\n")
            if rest and _is_torn(rest.decode("utf-8-sig", errors="replace")):
                file.truncate(len(whole + end))
            elif rest:
                file.write(b"\n")
            file.write(canonical(entry).encode() + b"\n")
            sync(file)

    def failure(self) -> str | None:
        """What the last verification found, if it failed."""
        return self.failure_file.read_text("utf-8") if self.failure_file.exists() else None

    def note_failure(self, problem: str | None) -> None:
        """Verifying must also work where the folder can only be read."""
        with contextlib.suppress(OSError):
            if problem:
                self.path.mkdir(parents=True, exist_ok=True)
                self.failure_file.write_text(problem, "utf-8")
            else:
                self.failure_file.unlink(missing_ok=True)
