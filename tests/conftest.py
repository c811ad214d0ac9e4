"""The fixtures of every test. harness.py describes what they can do."""
import itertools
import os
from collections import defaultdict

import pytest

from harness import PROGRAM, SHARED, Scene

BRIEF_STRIDE = 4


def pytest_addoption(parser):
    parser.addoption("--brief", action="store_true",
                     help=f"leave out lengthy tests, and run one case in {BRIEF_STRIDE} of others")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--brief"):
        return
    cases_seen = defaultdict(itertools.count)
    kept, dropped = [], []
    for item in items:
        stride = 1 if item.get_closest_marker("every_case") else BRIEF_STRIDE
        is_its_turn = next(cases_seen[item.path, item.originalname]) % stride == 0
        (kept if is_its_turn and not item.get_closest_marker("lengthy") else dropped).append(item)
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """No display, and one private cache for the whole run, so that shaders compile only once."""
    run_folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run_folder = run_folder.parent
    cache = run_folder / "cache"
    cache.mkdir(exist_ok=True)
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**env, "XDG_CACHE_HOME": str(cache)}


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
