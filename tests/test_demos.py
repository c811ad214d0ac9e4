"""Every demo that ships is sound, can be copied to edit, and has its card in the gallery."""
import re

import numpy as np
import pytest

from harness import ROOT, read_png

FOLDER = ROOT / "demos"
DEMOS = sorted(path.parent.name for path in FOLDER.glob("*/main.lua"))


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_draws_the_same_frame_whether_or_not_it_drew_those_before(scene, name):
    pixels = scene.render(path=name, size=(160, 90), frames=3, args=["--dt", 0.1]).pixels
    background = np.median(pixels, axis=(0, 1))
    assert (np.abs(pixels - background).max(axis=2) > 40).mean() > 0.01
    scene.command(name, "--record", "film", "--from", 3, "--frames", 3, "--dt", 0.1, "--msaa", 0,
                  "--size", "160x90", error="^recorded", status=0)
    assert np.array_equal(read_png(scene.folder / "film/000003.png"), pixels)


@pytest.mark.parametrize("name", DEMOS)
def test_a_copy_of_a_demo_is_whole_passes_check_and_runs(scene, name):
    scene.env["PATH"] = "/nowhere"  # ./dev lint runs the language server on them all at once.
    scene.command("new", "my démo", "--from", name)
    assert files_under(FOLDER / name).items() <= files_under(scene.folder / "my démo").items()
    assert scene.command("check", "my démo").stdout == ""
    scene.run(path="my démo", frames=40, args=["--dt", 0.1])


def test_every_demo_is_described_in_the_list_the_gallery_and_the_manual(scene):
    listed = dict(line.split(maxsplit=1) for line in scene.command("demos").lines)
    assert list(listed) == DEMOS and len(DEMOS) >= 10
    assert [text for text in listed.values() if not re.fullmatch(r"[A-Z].{9,79}\.", text)] == []
    cards = re.search(r"(?s)NAMES = {(.*?)}", (FOLDER / "gallery.lua").read_text())[1]
    assert sorted(re.findall(r'"(.*?)"', cards)) == DEMOS
    assert sorted(path.stem for path in (FOLDER / "thumbnails").iterdir()) == DEMOS
    manual = (ROOT / "docs/demos.md").read_text()
    assert sorted(re.findall(r"(?m)^\| \[([\w-]+)\]", manual)) == DEMOS


def test_the_tour_uses_all_the_basic_calls():
    basic = """CreateCube CreateSphere CreateMonkey printStuff SetPosition SetRotation SetScale
        SetTransform SetRoughness SetMetallic SetRotationSpeed SetRotationAxis SetParent SetTexture
        CreateTexture SetColor ClearScene""".split()
    code = re.sub(r"--.*", "", (FOLDER / "tour/main.lua").read_text())
    assert [name for name in basic if f"{name}(" not in code] == []


def test_a_demo_is_never_copied_over_the_users_files(scene):
    scene.write("mine/paint.lua", "mine")
    scene.command("new", "mine", "--from", "solar-system", error="already has a paint.lua")
    assert list(files_under(scene.folder / "mine").values()) == [b"mine"]


@pytest.mark.parametrize("name, hint", [("helo", "did you mean 'hello'"), ("host", "lists them"),
                                        ("../demos/hello", "lists them")])
def test_copying_what_is_no_demo_makes_nothing(scene, name, hint):
    scene.command("new", "mine", "--from", name, error=f"(?s)no demo .*{hint}")
    assert not (scene.folder / "mine").exists()


def test_a_demos_name_gives_way_to_a_project_but_not_to_a_program(scene):
    scene.write("hello", b"\x7fELF")
    assert scene.run(path="hello").lines == []
    (scene.folder / "hello").unlink()
    assert scene.run(path="hello", files={"hello/main.lua": "print('mine')"}).lines == ["mine"]


def test_editing_an_empty_folder_with_a_demos_name_leaves_the_demo_alone(scene):
    (scene.folder / "hello").mkdir()
    result = scene.command("edit", "hello", "--no-render", "--console", "--paused", status=0,
                           stdin="GetEntityCount()\n", error="no scene at 'hello' yet")
    assert result.lines == ["0"]


def test_with_no_display_the_gallery_says_what_else_there_is(scene):
    scene.command(error="(?s)no display.*orrery demos")
