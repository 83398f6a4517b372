"""One database's files outside the database: the signing key and the checkpoints."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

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


def sync(file: TextIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def read_checkpoints(path: Path) -> Iterator[Json]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield _parse_checkpoint(line, f"Line {number} of {path}")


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
            yield from read_checkpoints(self.checkpoint_file)

    def add(self, entry: Json) -> None:
        with self.checkpoint_file.open("a", encoding="ascii", newline="\n") as file:
            file.write(canonical(entry) + "\n")
            sync(file)
