"""The audit's commands on a real server, and the bridge's verifier on what they write."""

import hashlib
import json
import random
import re

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from harness import Lab
from harness.audit import run_job, verification, verify_file
from odoo_agent_bridge import audit

pytestmark = pytest.mark.slow


def printed(done, label):
    assert done.returncode == 0, done.stdout + done.stderr
    return re.search(rf"{label}: +(\w+)", done.stdout)[1]


def busy(odoo):
    """Some calls, with a checkpoint from the hourly job among them."""
    gateway = odoo.gateway(odoo.make_agent({"models": {"res.partner": {"read": ["name"]}}}))
    gateway.envelope["session"] = "Zoë's 会話 🙂"
    for number in range(6):
        gateway.call("erp_search_read", model="res.partner", limit=2)
        if number == 2:
            run_job(odoo, "cron_audit_checkpoint")


@pytest.fixture(scope="module")
def site(session_lab):
    with Lab() as lab:
        yield lab.serve()


@pytest.fixture(scope="module")
def export(site, tmp_path_factory):
    """The lines of a real export, and the public key and head that the command printed."""
    busy(site)
    file = tmp_path_factory.mktemp("export") / "audit.jsonl"
    done = site.cli("export-audit", file)
    return file.read_text().splitlines(), printed(done, "Public key"), printed(done, "Head")


@pytest.fixture
def verdict(tmp_path):
    """The bridge's report on some lines or bytes, or its fault."""

    def verify(content, key=None, head=None):
        file = tmp_path / "audit.jsonl"
        file.write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())
        try:
            return audit.verify(file, [key] if key else [], head)
        except audit.Fault as fault:
            return str(fault)

    return verify


def canonical(entry):
    return json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()


def rewritten(lines, signer=None):
    """Another agent's name in every entry, with valid hashes, built as docs/audit.md describes."""
    previous = "0" * 64
    for line in lines:
        entry = json.loads(line) | {"previous_hash": previous, "agent": "other"}
        end, _ = entry.pop("export_end"), entry.pop("hash")
        if signer and entry["event"] == "checkpoint":
            entry |= {"key": signer.public_key().public_bytes_raw().hex(), "digest": None}
            entry["digest"] = signer.sign(canonical(entry)).hex()
        previous = hashlib.sha256(canonical(entry)).hexdigest()
        yield json.dumps(entry | {"hash": previous, "export_end": end})


def first_checkpoint(lines):
    return next(n for n, line in enumerate(lines, 1) if '"event":"checkpoint"' in line)


def test_the_bridge_checks_an_export_without_odoo_and_exits_with_1_on_a_fault(export, tmp_path):
    lines, key, head = export
    file = tmp_path / "audit.jsonl"
    file.write_text("\n".join(lines))

    good = verify_file(file, "--public-key", key.upper(), "--head", head)
    strange = verify_file(file, "--public-key", "0" * 64)
    absent = verify_file(tmp_path / "absent")

    assert printed(good, "Head") == head
    assert good.stdout.startswith(f"OK: entries 1 to {len(lines)}")
    assert (strange.returncode, "signed by another key" in strange.stdout) == (1, True)
    assert (absent.returncode, "No such file" in absent.stdout) == (1, True)
    assert verify_file(file, "--head", "12").returncode == 2


def test_the_hourly_checkpoint_is_in_the_servers_log_as_it_is_in_the_file(site, export):
    file = site.server.installation.audit_folder(site.db) / "checkpoints.jsonl"

    assert f"Audit checkpoint: {file.read_text().splitlines()[0]}" in site.log.read_text()


def test_a_file_as_people_save_it_gives_the_same_result(export, verdict):
    lines, key, head = export
    saved = ("\r\n" + "\r\n \r\n".join(lines) + "\r\n\r\n").encode("utf-8-sig")
    respelled = [json.dumps(json.loads(line), ensure_ascii=False) for line in lines]

    assert verdict(saved, key, head) == verdict(respelled, key, head) == verdict(lines, key, head)
    assert verdict(lines, key, head).startswith("OK")
    assert re.match("line 1: .*UTF-8", verdict("\n".join(lines).encode("utf-16")))


def test_a_cut_at_any_line_end_or_inside_any_line_names_the_line(export, verdict):
    lines = export[0]
    assert verdict(b"") == "line 1: the file holds no entry."
    for kept in range(1, len(lines)):
        assert verdict([*lines[:kept], ""]).startswith(f"line {kept}: the file is cut after")
        assert verdict([*lines[:kept], lines[kept][:-9]]).startswith(f"line {kept + 1}: cut")


def test_any_garbled_byte_is_found_on_its_line(export, verdict):
    lines, chance = export[0], random.Random(1)
    for _ in range(500):
        garbled, number = [line.encode() for line in lines], chance.randrange(1, len(lines))
        line = bytearray(garbled[number])
        place = chance.randrange(len(line))
        line[place] = chance.choice([b for b in b'07x"{,\\\0\xff' if b != line[place]])
        garbled[number] = line
        assert verdict(b"\n".join(garbled)).startswith(f"line {number + 1}: ")


@pytest.mark.parametrize("junk", ["[]", "7", "null", "{}", '{"version":1}', "[" * 100_000], ids=len)
def test_a_line_that_is_no_entry_is_named(export, verdict, junk):
    assert verdict([export[0][0], junk]).startswith("line 2: cut or garbled")


def test_removed_moved_and_disguised_entries_are_found(export, verdict):
    lines = export[0]
    disguised = '{"agent":"other",' + lines[3][1:]
    newer = lines[0].replace('"version":3', '"version":99')

    assert verdict(lines[:3] + lines[4:]).startswith("line 4: entry 5 does not follow entry 3")
    assert verdict([*lines[:3], lines[4], lines[3], *lines[5:]]).startswith("line 4: ")
    assert verdict(lines[2:]).startswith("line 1: entries 1 to 2 are missing")
    assert verdict([*lines[:3], disguised, *lines[4:]]).startswith("line 4: ")
    assert "only format version 1 or 2 or 3, not 99" in verdict([newer])


def test_a_recomputed_file_needs_the_private_key(export, verdict):
    lines, key, _ = export
    forged = list(rewritten(lines, Ed25519PrivateKey.generate()))

    assert verdict(rewritten(lines)).startswith(f"line {first_checkpoint(lines)}: this checkpoint")
    assert "Give --public-key" in verdict(forged)
    assert "signed by another key" in verdict(forged, key)


def test_a_known_head_shows_a_file_remade_to_end_at_an_earlier_checkpoint(export, verdict):
    lines, key, head = export
    end = first_checkpoint(lines)
    shorter = [json.dumps(json.loads(line) | {"export_end": end}) for line in lines[:end]]

    assert "Give --head" in verdict(shorter, key)
    assert "known head" in verdict(shorter, key, head)


def test_a_database_through_rotation_archiving_a_cut_and_its_acceptance(
    site, export, tmp_path, verdict
):
    lines, old_key, old_head = export
    archive, rest = tmp_path / "archive.jsonl", tmp_path / "rest.jsonl"
    new_key = printed(site.cli("rotate-audit-key"), "Public key")
    assert site.cli("archive-audit", archive, "--through", str(len(lines))).returncode == 0
    busy(site)
    rest.write_text(site.cli("export-audit", "-").stdout)

    assert verdict(archive.read_bytes(), old_key, old_head).startswith("OK")
    assert f"Entries 1 to {len(lines)} were archived" in verdict(rest.read_bytes(), new_key)
    assert verdict(archive.read_bytes() + rest.read_bytes(), new_key).startswith("OK: entries 1 ")
    assert "another key" in verdict(rest.read_bytes(), old_key)
    assert verification(site).startswith("Verified")

    first_cut = len(lines) + 5
    site.sql(
        "ALTER TABLE agent_audit DISABLE TRIGGER USER;"
        " DELETE FROM agent_audit WHERE sequence >= %s",
        [first_cut],
    )
    kept, rest = archive.read_bytes(), tmp_path / "unsigned.jsonl"
    assert (site.cli("export-audit", archive).returncode, archive.read_bytes()) == (1, kept)
    failed, unsigned = site.cli("verify-audit"), site.cli("export-audit", rest)
    assert failed.returncode == 1
    assert failed.stdout.startswith(f"FAILED: Entry {first_cut} is missing")
    assert (unsigned.returncode, "could not sign" in unsigned.stderr) == (1, True)
    assert "could not sign" in verdict(rest.read_bytes())

    assert site.cli("checkpoint", "--accept", "Restored").returncode == 0
    assert re.match("Verified.*accepted as it stood.*Restored", verification(site))
