"""Gradle from conda-forge, for machines on which the wrapper cannot download it.

Run as a program, it puts the wrapper's Gradle where the wrapper looks. Without micromamba it does nothing,
and the wrapper downloads as usual.
"""

import hashlib
import os
import re
import shutil
import string
import subprocess
import sys
from pathlib import Path

# Outside the checkout, because the wrapper's link to it outlives a clone.
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "antigen-dev"
WRAPPER_PROPERTIES = Path(__file__).resolve().parents[1] / "gradle/wrapper/gradle-wrapper.properties"


def conda_gradle(version: str) -> Path:
    prefix = TOOLS / f"gradle-{version}"
    # The folder may leave out the last part of the version.
    if not any(prefix.glob("share/gradle-*")):
        create = ["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge", "--no-deps"]
        subprocess.run([*create, f"gradle={version}"], stdout=sys.stderr, check=True)
    return next(prefix.glob("share/gradle-*"))


def seed_wrapper() -> None:
    url, version = re.findall(r"distributionUrl=(.*gradle-(.*)-bin\.zip)", WRAPPER_PROPERTIES.read_text())[0]
    user_home = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    folder = user_home / "wrapper/dists" / f"gradle-{version}-bin" / _folder_name(url.replace("\\", ""))
    link = folder / f"gradle-{version}"
    if link.is_dir() or not shutil.which("micromamba"):
        return
    home = conda_gradle(version)
    folder.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(home)
    (folder / f"gradle-{version}-bin.zip.ok").touch()


def _folder_name(url: str) -> str:
    """The wrapper names its folder after the URL's MD5, in base 36."""
    number, name = int(hashlib.md5(url.encode(), usedforsecurity=False).hexdigest(), 16), ""
    while number:
        number, digit = divmod(number, 36)
        name = (string.digits + string.ascii_lowercase)[digit] + name
    return name


if __name__ == "__main__":
    seed_wrapper()
