"""The engine's modules form layers, and each outside library is known to one module alone."""
import re

import pytest

from harness import ROOT

ENGINE = ROOT / "engine"

# A module includes only itself and the rows above its own.
ROWS = [
    ["core"],
    ["reflect", "platform"],
    ["asset", "world"],
    ["scene"],
    ["script", "render", "net", "window"],
    ["api"],
    ["runtime"],
    ["editor"],
    ["cli"],
]
ROW_OF = {module: row for row, modules in enumerate(ROWS) for module in modules}

# The headers of each library, and its sole user.
SOLE_USERS = {
    r"(stb/)?stb_image\w*\.h|meshoptimizer\.h": "asset",
    r"(lua[\d.]*/)?(lua|lualib|lauxlib|luaconf)\.h": "script",
    r"glad/.*|(stb/)?stb_truetype\.h": "render",
    r"enet/.*|sodium(\.h|/.*)": "net",
    r"GLFW/.*|EGL/.*": "window",
    r"(imgui/)?imgui.*": "editor",
}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"]+)[>"]', re.MULTILINE)


def read_includes():
    """Each file of the engine, by its path from engine/, with the names that it includes."""
    return {path.relative_to(ENGINE).as_posix(): INCLUDE.findall(path.read_text())
            for path in sorted(ENGINE.glob("**/*")) if path.suffix in (".c", ".h", ".cpp")}


def module_of(path):
    """The public header belongs to runtime, and sits above it so that hosts name it alone."""
    return "runtime" if path == "orrery.h" else path.split("/")[0]


def libraries_reached(includes, path):
    """The outside headers that a file includes, itself or through the engine's headers."""
    seen, pending = set(), [path]
    while pending:
        for name in includes.get(pending.pop(), []):
            if name not in seen:
                seen.add(name)
                pending.append(name)
    return sorted(seen - includes.keys())


def faults(includes):
    for path, names in includes.items():
        module = module_of(path)
        for name in names:
            other = module_of(name)
            if ".." in name.split("/"):
                yield f"{path} includes {name}: name it from engine/"
            elif other in ROW_OF and other != module and ROW_OF[other] >= ROW_OF[module]:
                yield f"{path} includes {name}, but {other} is not above {module}"
        for name in libraries_reached(includes, path):
            for pattern, user in SOLE_USERS.items():
                if re.fullmatch(pattern, name) and module != user:
                    yield f"{path} reaches {name}, which only {user} may use"


def test_every_module_has_a_row():
    assert {path.name for path in ENGINE.iterdir() if path.is_dir()} <= ROW_OF.keys()


def test_modules_include_only_what_their_row_allows():
    includes = read_includes()
    assert "core/arena.h" in includes["core/arena.c"]
    assert list(faults(includes)) == []


@pytest.mark.parametrize("includes, culprit", [
    ({"core/a.c": ["world/world.h"]}, "core/a.c"),
    ({"render/a.c": ["window/surface.h"]}, "render/a.c"),
    ({"core/a.c": ["../world/world.h"]}, "core/a.c"),
    ({"api/a.c": ["orrery.h"]}, "api/a.c"),
    ({"api/a.c": ["lauxlib.h"]}, "api/a.c"),
    ({"asset/a.c": ["stb/stb_truetype.h"]}, "asset/a.c"),
    ({"render/gl.h": ["glad/gl.h"], "runtime/a.c": ["render/gl.h"]}, "runtime/a.c"),
])
def test_a_breach_of_the_rule_is_noticed(includes, culprit):
    assert [fault.split()[0] for fault in faults(includes)] == [culprit]
