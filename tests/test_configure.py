"""What CMake makes of other systems' libraries. Each is stood in for by its version line."""
import re
import shutil
import subprocess

import pytest

from harness import DEADLINE_S, PROGRAM, ROOT


@pytest.fixture
def configure(scene):
    def configure(*settings, status=0):
        done = subprocess.run(
            ["cmake", "-S", ROOT, "-B", scene.folder / "build", "-G", "Ninja", "-DORRERY_TESTS=OFF",
             *(f"-D{setting}" for setting in settings)],
            env=scene.env, capture_output=True, text=True, timeout=DEADLINE_S)
        assert done.returncode == status, done.stderr
        return done.stderr

    return configure


def has_editor(scene):
    return "ui_pass.cpp" in (scene.folder / "build/compile_commands.json").read_text()


def test_the_editor_is_built_with_imgui_1_86_to_1_92_and_otherwise_one_line_says_why(
        scene, configure):
    for version, is_usable in [("1.93.0 WIP", False), ("1.92.9b", True), ("1.85", False),
                               ("1.86", True), ("2.0.0", False)]:
        header = scene.write("imgui/imgui.h", f'#define IMGUI_VERSION       "{version}"\n')
        said = configure(f"ORRERY_IMGUI_INCLUDE_DIR={header.parent}")
        assert has_editor(scene) == is_usable
        assert said == ("" if is_usable else "Orrery is built without its editor, which needs Dear "
                        f"ImGui 1.86 to 1.92, and the build found {version.split()[0]}.\n")


@pytest.mark.parametrize("setting, name, text, line", [
    ("LUA_INCLUDE_DIR", "lua.h", "#define LUA_VERSION_NUM\t\t503", r"Lua 5\.4, and .*/lua\.h is"),
    ("ORRERY_MESHOPT_INCLUDE_DIR", "meshoptimizer.h",
     "#define MESHOPTIMIZER_VERSION 150 /* 0.15 */",
     r"meshoptimizer 0\.16 or later, and .* is older"),
])
def test_a_library_that_cannot_be_used_gets_one_line(scene, configure, setting, name, text, line):
    header = scene.write(f"include/{name}", text + "\n")
    assert re.search(f"Orrery needs {line}", configure(f"{setting}={header.parent}", status=1))


def test_glad_1_gets_one_line_and_its_replacement_is_found_next_time(scene, configure):
    glad = scene.write("bin/glad", "#!/bin/sh\necho 'usage: glad --generator {c,d} [--spec gl]'\n")
    glad.chmod(0o755)
    scene.env["PATH"] = f"{glad.parent}:{scene.env['PATH']}"
    assert f"Orrery needs glad 2, and {glad} is glad 1" in configure(status=1)
    glad.unlink()
    configure("ORRERY_EDITOR=OFF")


def test_fonts_are_found_in_a_folder_for_each_family(scene, configure):
    places = {}
    for font in (PROGRAM.parent / "share/orrery/fonts").glob("*.ttf"):
        family = "dejavu-sans-mono-fonts" if "Mono" in font.name else "dejavu-sans-fonts"
        places[font.name] = scene.write(f"fonts/{family}/{font.name}", font.read_bytes())
    configure(f"ORRERY_FONT_DIR={scene.folder}/fonts", "ORRERY_EDITOR=OFF")
    links = (scene.folder / "build/share/orrery/fonts").glob("*.ttf")
    assert len(places) == 3 and {link.name: link.readlink() for link in links} == places


@pytest.mark.parametrize("manager, package", [("dnf", "glfw-devel"), ("pacman", "ttf-dejavu"),
                                              ("brew", "lua@5.4")])
def test_with_no_apt_a_failed_build_names_the_packages_as_untested(scene, manager, package):
    dev = scene.write("dev", (ROOT / "dev").read_bytes())
    scene.write(f"bin/{manager}", "").chmod(0o755)
    for tool in "dirname", "readlink", "sed", "rm":
        (scene.folder / "bin" / tool).symlink_to(shutil.which(tool))
    done = subprocess.run([shutil.which("bash"), dev, "build"], env={"PATH": f"{scene.folder}/bin"},
                          capture_output=True, text=True, timeout=DEADLINE_S)
    assert done.returncode == 1
    assert re.search(rf"\(untested\): {manager} .* {re.escape(package)}\b", done.stderr)
