"""Installs the build under test in a folder of the tests' own."""
import os
import subprocess

import pytest

from harness import PROGRAM

BUILD = PROGRAM.parent
AWKWARD_NAME = "mes planètes"
DEADLINE_S = 600  # One command compiles the whole engine.

_cache = BUILD / "CMakeCache.txt"
not_sanitized = pytest.mark.skipif(
    not _cache.is_file() or "ORRERY_SANITIZE:BOOL=ON" in _cache.read_text(),
    reason="only an ordinary build folder is installed")


def install(prefix, DESTDIR=""):
    # Every file is in this component. Naming it leaves a real install's manifest alone.
    subprocess.run(["cmake", "--install", BUILD, "--component", "orrery", "--prefix", prefix],
                   env={**os.environ, "DESTDIR": DESTDIR}, check=True, stdout=subprocess.DEVNULL)


def run(scene, *command, **env):
    """The output of a command that must succeed."""
    done = subprocess.run(command, cwd=scene.folder, env={**scene.env, **env}, capture_output=True,
                          stdin=subprocess.DEVNULL, text=True, errors="surrogateescape",
                          timeout=DEADLINE_S)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout
