"""The fixtures of every test. harness.py describes what they can do."""
import fnmatch
import os
import signal

import pytest

from harness import PROGRAM, ROOT, SHARED, TARGET, Scene

# A shell's background job ignores these, and so would every program that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """Skips what targets/not-on-TARGET.txt lists, for the reason in the comment above it."""
    if not TARGET:
        return
    for line in (ROOT / f"tests/targets/not-on-{TARGET}.txt").read_text().splitlines():
        if line.startswith("#"):
            reason = line[2:]
        elif line:
            for item in items:
                if fnmatch.fnmatchcase(item.nodeid, f"*/{line.replace('[', '[[]')}*"):
                    item.add_marker(pytest.mark.skip(reason))


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """No display, and one private cache for the whole run, so that shaders compile only once."""
    run_folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run_folder = run_folder.parent
    cache = run_folder / "cache"
    cache.mkdir(exist_ok=True)
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**env, "XDG_CACHE_HOME": str(cache), "XDG_DATA_HOME": str(cache / "data"),
            "ALSOFT_DRIVERS": "null"}


@pytest.fixture
def scene(tmp_path, environment):
    if not PROGRAM.is_file():
        pytest.fail(f"{PROGRAM} is missing: use ./dev test, or set ORRERY", pytrace=False)
    scene = Scene(tmp_path, dict(environment))
    yield scene
    scene.close()


@pytest.fixture
def shared():
    """The folder of test data that is kept beside the project, not in it."""
    if not SHARED.is_dir():
        pytest.skip("needs the test data in ../shared, which is absent")
    return SHARED
