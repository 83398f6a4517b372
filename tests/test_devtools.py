"""`./dev` must not report success, or reuse a database, when it should not."""

import shutil
import subprocess
import sys

import pytest

from devtools import addons
from devtools.console import DevError
from devtools.installation import complaints
from devtools.places import ROOT
from devtools.system import run
from devtools.tally import Tally, from_odoo_log
from devtools.testing import split_arguments

PASSES = "def test_passes(): assert 1 + 1 == 2\n"
MODEL = """
class Thing:
    size = 1
    def init(self): return "index"
    def _seed(self): return "rows"
    def _describe(self): return "text"
"""
SLOW = """
@__import__("pytest").mark.slow
def test_marked(): assert 1 + 1 == 2
class TestTagged:
    test_tags = {"slow"}
    def test_tagged(self): assert 1 + 1 == 2
"""


def dev_test(*arguments):
    command = [sys.executable, ROOT / "dev", "test", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout.splitlines()[-1], done.returncode


@pytest.mark.parametrize(
    ("source", "total", "exit_code"),
    [
        (PASSES, "1 passed, 0 failed", 0),
        (PASSES + "def test_fails(): assert False", "1 passed, 1 failed", 1),
        (PASSES + "def test_skips(): __import__('pytest').skip()", "1 passed, 1 failed", 1),
        (PASSES + "def test_dies(): __import__('os')._exit(3)", "0 passed, 1 failed", 1),
        ("", "0 passed, 0 failed", 1),
    ],
    ids=["pass", "failure", "skip", "crash", "no tests"],
)
def test_a_run_succeeds_only_if_every_test_ran_and_passed(tmp_path, source, total, exit_code):
    (tmp_path / "test_sample.py").write_text(source)
    assert dev_test(tmp_path) == (total, exit_code)


def test_a_quick_run_leaves_out_slow_tests_unless_their_file_is_named(tmp_path):
    file = tmp_path / "test_sample.py"
    file.write_text(PASSES + SLOW)
    assert dev_test(tmp_path, "--quick") == ("1 passed, 0 failed", 0)
    assert dev_test(tmp_path) == dev_test(file, "--quick") == ("3 passed, 0 failed", 0)
    assert dev_test(tmp_path, "-m", "slow") == ("2 passed, 0 failed", 0)


def test_two_halves_run_each_file_once(tmp_path):
    for name in "abc":
        (tmp_path / f"test_{name}.py").write_text(PASSES)
    (tmp_path / "test_b.py").write_text("def test_fails(): assert False")

    assert dev_test(tmp_path, "--half=1") == ("2 passed, 0 failed", 0)
    assert dev_test(tmp_path, "--half=2") == ("0 passed, 1 failed", 1)


def test_skips_and_a_missing_total_fail_a_run_under_odoos_runner():
    log = (
        "2027-01-01 10:00:00,000 7 INFO db odoo.addons.a.tests.b: skipped B.test_c : no Chrome\n"
        "2027-01-01 10:00:01,000 7 INFO db odoo.tests.result: "
        "0 failed, 0 error(s) of 3 tests when loading database 'db'\n"
    )
    assert from_odoo_log(log, 0) == Tally(passed=2, skipped=1)
    assert from_odoo_log("", 0) == Tally(failed=1)


def test_a_warning_is_reported_with_its_traceback():
    warning = "2027-01-01 10:00:01,000 7 WARNING db py.warnings: old\n  File x.py"
    info = "2027-01-01 10:00:00,000 7 INFO db odoo: no WARNING here"
    assert complaints(f"{info}\n{warning}\n{info}\n") == [warning]


def test_paths_go_to_their_suites_and_option_values_stay_options(monkeypatch):
    monkeypatch.chdir(ROOT)
    suites, options = split_arguments(["-x", "addons", "-k", "demo", "bridge", "tests::a"])
    assert suites == {
        "addons": [f"{ROOT}/addons"],
        "bridge": [f"{ROOT}/bridge"],
        "tests": [f"{ROOT}/tests::a"],
    }
    assert options == ["-x", "-k", "demo"]
    with pytest.raises(DevError, match="no test file"):
        split_arguments(["-x", "tests/test_misspelt.py"])


@pytest.mark.parametrize(
    ("edited", "outline_changes"),
    [("size", True), ("index", True), ("rows", True), ("text", False)],
)
def test_only_a_quick_run_overlooks_an_edit_and_only_inside_an_ordinary_function(
    tmp_path, monkeypatch, edited, outline_changes
):
    monkeypatch.setattr(addons, "ROOT", tmp_path)
    (tmp_path / "data.xml").write_text('<function model="thing" name="_seed"/>')

    def fingerprints(source):
        (tmp_path / "thing.py").write_text(source)
        return addons.exact_fingerprint([tmp_path]), addons.outline_fingerprint([tmp_path])

    before, after = fingerprints(MODEL), fingerprints(MODEL.replace(edited, "other"))
    assert before[0] != after[0]
    assert (before[1] != after[1]) == outline_changes


def test_with_no_checkout_and_no_debian_mirror_odoo_18_is_cloned_shallowly(tmp_path):
    origin, programs = tmp_path / "origin", tmp_path / "bin"
    (origin / "odoo").mkdir(parents=True)
    git = ["git", "-C", origin, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run([*git, "init", "--initial-branch=18.0"])
    for step, version in enumerate((18, 18, 20)):
        if version == 20:
            run([*git, "switch", "--create", "master"])
        (origin / "odoo/release.py").write_text(f"version_info = ({version}, {step})")
        run([*git, "add", "."])
        run([*git, "commit", "--no-gpg-sign", "--message=Step"])
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))  # No apt-get, as on macOS.
    env = {"PATH": str(programs), "XDG_CACHE_HOME": str(tmp_path), "ODOO_GIT": origin.as_uri()}
    script = "from devtools.source import find_source; print(find_source().path)"

    clone = run([sys.executable, "-c", script], env=env, cwd=ROOT).strip()

    assert run(["git", "-C", clone, "rev-list", "--count", "HEAD"]).strip() == "1"
    assert run(["git", "-C", clone, "show", "HEAD:odoo/release.py"]) == "version_info = (18, 1)"
    with pytest.raises(DevError, match="Set ODOO_GIT"):
        run(
            [sys.executable, "-c", script],
            env=env | {"ODOO_GIT": f"{origin.as_uri()}-absent"},
            cwd=ROOT,
        )
