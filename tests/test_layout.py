"""The engine's folders form layers, and each outside library is known to one module alone."""
import graphlib
import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

import pytest

from harness import ROOT

ENGINE = ROOT / "engine"

# A module includes only itself and the rows above its own.
ROWS = [
    ["core"],
    ["reflect", "platform"],
    ["text"],
    ["asset", "world"],
    ["scene"],
    ["script", "gpu", "net", "window", "audio"],
    ["api", "render"],
    ["features"],
    ["runtime"],
    ["edit"],
    ["player"],
    ["editor"],
    ["cli"],
]
ROW_OF = {module: row for row, modules in enumerate(ROWS) for module in modules}

# The headers of each library, and its sole user.
SOLE_USERS = {
    r"(stb/)?stb_image\w*\.h|meshoptimizer\.h": "asset",
    r"jpeglib\.h|libdeflate\.h|(webp|draco)/.*|Imf\w+\.h": "asset",
    r"(lua[\d.]*/)?(lua|lualib|lauxlib|luaconf)\.h": "script",
    r"glad/.*": "gpu",
    r"(Bullet\w+|LinearMath)/.*|btBullet\w+\.h": "features",
    r"AL/.*|sndfile\.h": "audio",
    r"ft2build\.h|hb\.h|fribidi\.h": "text",
    r"windows\.h|EGL/.*|fontconfig/.*": "platform",
    r"(unistd|pthread|dlfcn|fcntl|dirent|poll|sched|strings|sys/.*)\.h": "platform",
    r"enet/.*|sodium(\.h|/.*)": "net",
    r"GLFW/.*": "window",
    r"(imgui/)?imgui.*": "editor",
}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"]+)[>"]', re.MULTILINE)


MOST_FILES = 36  # In one folder.
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
DEFINITION = re.compile(
    r"^(?!extern|typedef|#|\s)[^;{}=\n]*?\b(orr_\w+)\s*(?:\([^;{}]*\)\s*\{|(?:\[\w*\])*\s*=)", re.M)


def read_sources():
    """Each file of the engine, by its path from engine/."""
    return {path.relative_to(ENGINE).as_posix(): path.read_text()
            for path in sorted(ENGINE.glob("**/*")) if path.suffix in (".c", ".h", ".cpp")}


def read_includes():
    return {path: INCLUDE.findall(text) for path, text in read_sources().items()}


def folder_of(path):
    return str(PurePosixPath(path).parent)


def cycle_among_subfolders(sources):
    """Within each module, by calls and by includes. A module's own headers are its interface, which
    its subfolders may include."""
    code = {path: COMMENT_OR_STRING.sub("", text) for path, text in sources.items()}
    definers = {name: path for path, text in code.items() for name in DEFINITION.findall(text)}
    needs = defaultdict(set)
    for path, text in code.items():
        used = {name for name in INCLUDE.findall(sources[path]) if name.count("/") > 1}
        if path.count("/") == 1 and path.endswith(".h"):
            continue
        used |= {definers[name] for name in re.findall(r"\borr_\w+", text) if name in definers}
        needs[folder_of(path)] |= {
            folder_of(other) for other in used if module_of(other) == module_of(path)
            and not (other.count("/") == 1 and other.endswith(".h"))} - {folder_of(path)}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return sorted(set(error.args[1]))
    return []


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
    ({"gpu/a.c": ["window/surface.h"]}, "gpu/a.c"),
    ({"core/a.c": ["../world/world.h"]}, "core/a.c"),
    ({"api/a.c": ["orrery.h"]}, "api/a.c"),
    ({"api/a.c": ["lauxlib.h"]}, "api/a.c"),
    ({"asset/a.c": ["hb.h"]}, "asset/a.c"),
    ({"edit/a.c": ["unistd.h"]}, "edit/a.c"),
    ({"runtime/timeline/a.c": ["edit/edits.h"]}, "runtime/timeline/a.c"),
    ({"gpu/gl.h": ["glad/gl.h"], "render/a.c": ["gpu/gl.h"]}, "render/a.c"),
])
def test_a_breach_of_the_rule_is_noticed(includes, culprit):
    assert [fault.split()[0] for fault in faults(includes)] == [culprit]


@pytest.mark.parametrize("others", ["windows|macos", "windows|linux",
                                    "posix|linux|macos|fontconfig"])
def test_calls_go_one_way_between_subfolders(others):
    """In the build for each system, which leaves out the others' folders."""
    assert cycle_among_subfolders({path: text for path, text in read_sources().items()
                                   if not re.match(f"platform/({others})/", path)}) == []


@pytest.mark.parametrize("back", ["void f(void) {\n    orr_a();\n}", '#include "net/a/a.h"'])
def test_a_cycle_among_subfolders_is_noticed(back):
    sources = {"net/a/a.c": "void orr_a(void) {\n    orr_b();\n}",
               "net/b/b.c": "void orr_b(void) {\n}\n"}
    assert cycle_among_subfolders(sources) == []
    assert cycle_among_subfolders({**sources, "net/b/c.c": back}) == ["net/a", "net/b"]


def test_a_folder_can_be_taken_in_at_a_glance():
    tests = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("tests/scenes/**/*.py")]
    counts = Counter(map(folder_of, [*read_sources(), *tests]))
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES} == {}


def test_nothing_outside_a_feature_names_it():
    sources = read_sources()
    folders = [path.name for path in (ENGINE / "features").iterdir() if path.is_dir()]
    assert "rotator" in folders
    for folder in folders:
        inside = "".join(text for path, text in sources.items() if f"features/{folder}/" in path)
        names = {f"features/{folder}/", *DEFINITION.findall(inside)}
        pattern = re.compile("|".join(rf"\b{name}\b" for name in names))
        assert [path for path, text in sources.items()
                if f"features/{folder}/" not in path and pattern.search(text)] == []


def test_a_type_name_has_one_meaning():
    headers = "".join(text for path, text in read_sources().items() if path.endswith(".h"))
    names = Counter(re.findall(r"^(?:typedef )?(?:struct|enum|union) (Orr\w+) \{", headers, re.M))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []
