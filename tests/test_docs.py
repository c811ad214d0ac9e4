"""What the README and the manual point at exists: pages, headings, images, files and C names."""
import functools
import re
from urllib.parse import unquote

import pytest

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCE_FOLDERS = ("engine", "shaders", "scripts", "assets", "demos", "tests", "cmake", "docs")

FENCED = re.compile(r"(?ms)^ *```.*?^ *```$")
LINK = re.compile(r'\]\(([^)\s]+)[^)]*\)|<(?:img|a)\b[^>]*\b(?:src|href)="([^"]+)"')
SOURCE_PATH = re.compile(rf"(?<![\w/.~-])(?:{'|'.join(SOURCE_FOLDERS)})/[\w./*-]*")
BARE_C_FILE = re.compile(r"`(\w+\.(?:c|h|cpp))`")
C_NAME = re.compile(r"\b(?:orr_[a-z0-9_]+|ORR_[A-Z0-9_]+|Orr[A-Z]\w+)\b")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def links(page):
    """The page's links and images within the project, each as a file and an anchor or ""."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    for target in map("".join, LINK.findall(prose)):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = unquote(target).partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@functools.cache
def anchors(page):
    """As GitHub makes them from the headings, where a repeated one is numbered."""
    found = set()
    for heading in re.findall(r"(?m)^#+ +(.*)", FENCED.sub("", page.read_text())):
        anchor = stem = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{stem}-{repeats}"
        found.add(anchor)
    return found


def broken_links(page):
    return [f"{path.name}#{anchor}".rstrip("#") for path, anchor in links(page)
            if not path.exists() or (anchor and anchor not in anchors(path))]


def missing_paths(page):
    """A path may hold * or NAME. Scripts name what is in assets/ without that folder."""
    text = page.read_text()
    paths = {path.rstrip("./").replace("NAME", "*") for path in SOURCE_PATH.findall(text)}
    paths |= {f"engine/**/{name}" for name in BARE_C_FILE.findall(text)}
    return sorted(path for path in paths
                  if not any(ROOT.glob(path)) and not any(ROOT.glob(f"assets/{path}")))


@functools.cache
def names_in_the_engine():
    paths = [*(ROOT / "engine").rglob("*.[ch]"), ROOT / "tests/unit/fade/fade.c"]  # An example.
    sources = (path.read_text() for path in paths)
    return {name for text in sources
            for name in C_NAME.findall(re.sub(r"(?s)/\*.*?\*/", "", text))}


def missing_names(page):
    return sorted(set(C_NAME.findall(page.read_text())) - names_in_the_engine())


@each_page
def test_links_anchors_and_images_resolve(page):
    assert broken_links(page) == []


@each_page
def test_source_paths_exist(page):
    assert missing_paths(page) == []


@each_page
def test_c_names_exist(page):
    assert missing_names(page) == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {path for path, _ in links(PAGES[0])} == set()


def test_every_image_is_shown():
    shown = {path for page in PAGES for path, _ in links(page)}
    images = [path for path in (ROOT / "docs/images").rglob("*") if path.is_file()]
    assert [path.name for path in images if path not in shown] == []


def test_what_is_stale_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("\n".join([
        "# `--size`, again", "## Twice", "## Twice", "```sh", "# A comment", "```",
        "[a](#--size-again) [b](page.md#twice-1) [c](https://example.com/#x) `t[1](x)`",
        '[d](#a-comment) [e](gone.md) ![f](gone.png) <img alt="g" src="gone.jpg">',
        "engine/orrery.h, `tests/test_*.py`, `arena.c`, `gone.c` and engine/gone.h.",
        "`orr_engine_create`, `orr_gone`, `OrrGone`"]))
    assert broken_links(page) == ["page.md#a-comment", "gone.md", "gone.png", "gone.jpg"]
    assert missing_paths(page) == ["engine/**/gone.c", "engine/gone.h"]
    assert missing_names(page) == ["OrrGone", "orr_gone"]


def test_the_feature_on_the_architecture_page_is_the_one_that_is_tested():
    source = (ROOT / "tests/unit/fade/fade.c").read_text()
    assert f"```c\n{source}```" in (ROOT / "docs/architecture.md").read_text()
