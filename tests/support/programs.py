"""The outside programs that tests need: the machine's own, or else installed on first use."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from kingas_local.binaries import postgres_programs
from kingas_local.conda import cache_dir, installed
from kingas_local.data_dir import locked

POSTGRES_TOOLS = {"psql", "pg_dump", "pg_restore", "pg_basebackup"}
HEADLESS_SHELL = "chromium-headless-shell"
CONDA_FORGE = {
    "node": "nodejs 22.*",
    "npm": "nodejs 22.*",
    "npx": "nodejs 22.*",
    "curl": "curl 8.*",
    "geckodriver": "geckodriver 0.*",
    "go": "go-nocgo 1.*",
    "jq": "jq 1.*",
    "weed": "seaweedfs 4.*",
    "nginx": "nginx 1.*",
    "kustomize": "kustomize 5.*",
    "docker-compose": "docker-compose 5.*",
}
# These need the system's own libraries, so they come from its own packages.
DEBIAN = {
    "systemd-analyze": "systemd",
    "firefox-esr": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "Xvfb": "xvfb",
}
# Each with the option that prints its version, and the oldest that will do.
OLDEST = {
    "go": ("version", (1, 19)),
    "node": ("--version", (20, 0)),
    "nginx": ("-v", (1, 28)),
    "docker-compose": ("version", (2, 20)),
}


@cache
def program(name):
    """The path of a program. Node's directory is also put on PATH, where npm's scripts look for it."""
    if name in POSTGRES_TOOLS:
        return postgres_programs() / name
    # Test processes that run side by side must not install at the same time.
    with locked(cache_dir() / "test-programs", wait_s=900):
        return _found_or_installed(name)


def _found_or_installed(name):
    if name == "chromium":
        # The whole browser builds a window and its toolbars for each profile, at several times the cost.
        shell = _on_path(HEADLESS_SHELL) or _from_debian(HEADLESS_SHELL)
        return shell or _on_path("chromium", "chromium-browser", "google-chrome") or _chromium()
    if name == "hledger":
        return _on_path(name) or _from_debian(name) or _unpacked_from_debian(name)
    if name == "pebble":
        # Other programs have that name too.
        return _unpacked_from_debian(name)
    if name in DEBIAN:
        if path := _on_path(name) or _from_debian(name):
            return path
        raise RuntimeError(f"The tests need {name}: install Debian's package {DEBIAN[name]} or its like")
    if name in ("node", "npm", "npx"):
        return _node_home() / name
    return _on_path(name) or _from_conda_forge(name)


def _on_path(*names):
    paths = (Path(found) for name in names if (found := shutil.which(name)))
    return next(filter(_new_enough, paths), None)


def _new_enough(path):
    if path.name not in OLDEST:
        return True
    option, oldest = OLDEST[path.name]
    said = subprocess.run([path, option], capture_output=True, text=True)
    version = re.search(r"(\d+)\.(\d+)", said.stdout + said.stderr)
    return version is not None and tuple(map(int, version.groups())) >= oldest


def _from_conda_forge(name):
    prefix = installed(CONDA_FORGE[name])
    return next(path for folder in ("sbin", "bin") if (path := prefix / folder / name).exists())


@cache
def _node_home():
    if (node := _on_path("node")) and node.with_name("npm").exists():
        return node.parent
    home = _from_conda_forge("node").parent
    os.environ["PATH"] = f"{home}{os.pathsep}{os.environ['PATH']}"
    return home


def _from_debian(name):
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return None
    apt = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    # One unreachable source fails the update, though the package may come from another.
    subprocess.run([*apt, "update"], env=environment, check=False)
    package = DEBIAN.get(name, name)
    subprocess.run([*apt, "install", "-y", "--no-install-recommends", package], env=environment, check=False)
    return _on_path(name)


def _unpacked_from_debian(name):
    """Without root, a package that is one program can still be unpacked into the cache."""
    home = cache_dir() / f"debian-{name}"
    path = home / "usr/bin" / name
    if not path.exists():
        if not shutil.which("apt-get"):
            raise RuntimeError(f"The tests need {name}: install it with this system's package manager")
        (home / "lists/partial").mkdir(parents=True, exist_ok=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={home}/lists", "-o", f"Dir::Cache={home}"]
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "download", name], cwd=home, check=True)
        subprocess.run(["dpkg-deb", "--extract", max(home.glob("*.deb")), home], check=True)
    return path


def _chromium():
    if path := _from_debian("chromium"):
        return path
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    # Asked in another process, since Playwright cannot be started twice in one thread.
    ask = (
        "import playwright.sync_api as p\nwith p.sync_playwright() as it: print(it.chromium.executable_path)"
    )
    return Path(subprocess.check_output([sys.executable, "-c", ask], text=True).strip())
