"""An entry's version decides its fields. tests/test_audit_commands.py verifies Odoo's exports."""

import hashlib
import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from odoo_agent_bridge import audit

SIGNER = Ed25519PrivateKey.generate()
PUBLIC_KEY = SIGNER.public_key().public_bytes_raw().hex()
FIRST = {**dict.fromkeys(audit.FIELDS[1]), "version": 1, "event": "outcome"}
LATER = {**FIRST, "version": 2, "client": "desk"}
CHECKPOINT = {"event": "checkpoint", "key": PUBLIC_KEY, "summary": "{}"}


def canonical(entry):
    return json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()


@pytest.fixture
def verify(tmp_path):
    """Hash and sign entries as docs/audit.md describes, so that only their fields can be wrong."""

    def verify(*entries):
        lines, previous = [], audit.GENESIS
        for sequence, facts in enumerate(entries, 1):
            entry = {**facts, "sequence": sequence, "previous_hash": previous}
            if entry["event"] == "checkpoint":
                entry["digest"] = SIGNER.sign(canonical(entry)).hex()
            previous = hashlib.sha256(canonical(entry)).hexdigest()
            lines.append(json.dumps({**entry, "hash": previous, "export_end": len(entries)}))
        file = tmp_path / "audit.jsonl"
        file.write_text("\n".join(lines))
        return audit.verify(file, [PUBLIC_KEY], None)

    return verify


def test_a_chain_of_two_versions_verifies_once_the_later_one_is_known(verify, monkeypatch):
    mixed = (FIRST, FIRST | CHECKPOINT, LATER, LATER | CHECKPOINT)
    assert verify(*mixed).startswith("OK: entries 1 to 4")

    third = {**LATER, "version": 3, "records": "res.partner:7", "shown": None, "changes_hash": None}
    assert verify(*mixed, third, third | CHECKPOINT).startswith("OK: entries 1 to 6")

    monkeypatch.delitem(audit.FIELDS, 2)
    monkeypatch.delitem(audit.FIELDS, 3)

    with pytest.raises(audit.Fault, match=r"line 3: .* only format version 1, not 2"):
        verify(*mixed)


def test_an_entry_cannot_have_the_fields_of_another_known_version(verify):
    with pytest.raises(audit.Fault, match=r'line 2: .* version 1\. Unknown: \["client"\]\.$'):
        verify(FIRST, LATER | {"version": 1}, FIRST | CHECKPOINT)
    with pytest.raises(audit.Fault, match=r'line 2: .* version 2\. Missing: \["client"\]\.$'):
        verify(FIRST, FIRST | {"version": 2}, FIRST | CHECKPOINT)


def test_a_renamed_field_is_named_and_cannot_start_a_line_of_the_report(verify):
    renamed = {"\nOK" if name == "agent" else name: value for name, value in FIRST.items()}
    with pytest.raises(audit.Fault) as fault:
        verify(renamed, FIRST | CHECKPOINT)
    assert str(fault.value).endswith(r'Missing: ["agent"]. Unknown: ["\nOK"].')


@pytest.mark.parametrize("version", [True, 1.0, "1", None, [1]], ids=repr)
def test_a_version_is_an_integer(verify, version):
    with pytest.raises(audit.Fault, match="line 1: cut or garbled"):
        verify(FIRST | {"version": version}, FIRST | CHECKPOINT)
