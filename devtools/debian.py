"""Odoo 19 from Debian unstable, unpacked into the cache without touching the system."""

import tempfile
from pathlib import Path

from devtools.console import step
from devtools.places import CACHE, built, digest
from devtools.system import on_path, run

# The package links to the others for its web client.
PACKAGES = ("odoo-19", "libjs-jquery", "fonts-roboto-unhinted", "fonts-font-awesome")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
FIX = "Set ODOO_SRC to a checkout of Odoo 18 or 19, or use docker-compose.yml."


def debian_odoo() -> Path:
    """The folder that holds the `odoo` Python package."""
    return built(CACHE / f"debian-{digest(PACKAGES)}", _unpack) / "usr/lib/python3/dist-packages"


def mirror() -> str | None:
    """The Debian mirror that this machine already uses, if any."""
    if on_path("apt-get"):
        query = ["apt-get", "indextargets", "--format", "$(REPO_URI)"]
        if mirrors := run([*query, "Label: Debian"]).split():
            return mirrors[0]
        # Labels are unknown until the first `apt-get update`.
        for address in run([*query, "--no-release-info"]).split():
            if address.endswith("/debian/"):
                return address
    return None


def _unpack(folder: Path) -> None:
    with step("Fetching Debian's Odoo 19"), tempfile.TemporaryDirectory(dir=folder) as scratch:
        sources = Path(scratch, "sources.list")
        sources.write_text(f"deb [signed-by={KEYRING}] {mirror()} unstable main\n")
        Path(scratch, "lists/partial").mkdir(parents=True)
        apt = [
            "apt-get",
            f"-oDir::Etc::sourcelist={sources}",
            "-oDir::Etc::sourceparts=-",
            f"-oDir::State::lists={scratch}/lists",
            f"-oDir::Cache={scratch}",
            "-oAcquire::Languages=none",
        ]
        run([*apt, "update"], fix=FIX)
        run([*apt, "download", *PACKAGES], cwd=scratch, fix=FIX)
        for package in Path(scratch).glob("*.deb"):
            run(["dpkg-deb", "--extract", package, folder])
