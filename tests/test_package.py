"""The installed tree, the packages, and hosts that are built outside the checkout.

All but the FetchContent host reuse the build under test, and nothing goes outside pytest's folder.
"""
import os
import re
import shlex
import shutil
import subprocess
import tarfile

import pytest

from harness import ROOT, read_png
from installed import AWKWARD_NAME, BUILD, install, not_sanitized, run
from test_host import PUBLIC_HEADERS

pytestmark = not_sanitized

# Reads a shipped script, an asset and, once drawn, the shaders and a font.
SCENE = """
    require("class")
    SetColor(CreateMonkey(), 1, 0, 0)
    function Update() DrawText("Orrery", 0, 0) end
"""
HOST = r"""
    #include "orrery.h"
    #include <stdio.h>
    #include <unistd.h>

    int main(int argc, char **argv) {
        OrrError err = {0};
        OrrValue count;
        if (argc != 2 || chdir("/") != 0)
            return 2;
        OrrEngine *engine = orr_engine_create(NULL, &err);
        if (engine && orr_engine_load(engine, argv[1], &err) &&
            orr_engine_call(engine, "GetEntityCount", NULL, 0, ORR_TYPE_INT, &count, &err))
            printf("%d entity\n", (int)count.integer);
        else
            fprintf(stderr, "%s\n", err.message);
        orr_engine_destroy(engine);
    }
"""


@pytest.fixture
def tree(scene):
    """A tree that was staged with DESTDIR for another prefix, and then moved."""
    install("/opt/orrery", DESTDIR=scene.folder / "stage")
    return (scene.folder / "stage/opt/orrery").rename(scene.folder / AWKWARD_NAME)


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def run_apart(scene, *command, **env):
    """Runs a program, and checks that it names no path of the checkout or the build to Linux."""
    trace = scene.folder / "trace"
    scene.env.pop("MESA_SHADER_CACHE_DIR", None)  # ./dev puts it in the build folder.
    output = run(scene, "strace", "-f", "-e", "trace=%file", "-o", trace, *command, **env)
    calls = trace.read_text().splitlines()
    assert any("share/orrery/" in call for call in calls)
    assert [call for call in calls if f'"{ROOT}/' in call or f'"{BUILD}/' in call] == []
    return output


def check_draws(scene, program):
    scene.write("main.lua", SCENE)
    run_apart(scene, program, "main.lua", "--headless", "--frames", "1", "--size", "64x64",
              "--screenshot", "picture.png")
    red, green, _, _ = read_png(scene.folder / "picture.png")[32, 32]
    assert red > 2 * green


def check_hosts_a_scene(scene, host, **env):
    scene.write("hosted/main.lua", SCENE)
    assert run_apart(scene, host, scene.folder / "hosted", **env) == "1 entity\n"


def write_project(scene, get_orrery):
    scene.write("game/game.c", HOST)
    scene.write("game/core/base.h", "#error The host's own header was taken for Orrery's.")
    scene.write("game/CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.22)
        project(game C)
        {get_orrery}
        add_executable(game game.c)
        target_include_directories(game PRIVATE .)
        target_link_libraries(game PRIVATE orrery::orrery)
        set_target_properties(game PROPERTIES INSTALL_RPATH "$ORIGIN/../${{CMAKE_INSTALL_LIBDIR}}")
        install(TARGETS game)
    """)


def build_project(scene, *settings):
    run(scene, "cmake", "-S", "game", "-B", "game-build", "-G", "Ninja", *settings)
    run(scene, "cmake", "--build", "game-build")
    return scene.folder / "game-build/game"


def library_folder(tree):
    return next(tree.glob("lib*/**/liborrery.so")).parent


def test_a_moved_program_finds_its_files_through_a_link(scene, tree):
    link = scene.folder / "elsewhere/bin/planets"
    link.parent.mkdir(parents=True)
    link.symlink_to(tree / "bin/orrery")
    check_draws(scene, link)
    assert run_apart(scene, link, "demos") == scene.command("demos").stdout
    run_apart(scene, link, "hello", "--no-render", "--frames", "1")
    run_apart(scene, link, "new", "project")
    assert (scene.folder / "project/stubs/class.lua").is_file()


def test_a_program_without_its_files_says_so(scene, tree):
    shutil.rmtree(tree / "share/orrery")
    done = subprocess.run([tree / "bin/orrery", "demos"], capture_output=True, text=True)
    assert done.returncode == 1
    assert f"no share/orrery in or beside '{tree}/bin'" in done.stderr


def test_the_tree_is_whole_and_holds_no_path_of_the_checkout(tree):
    for folder in ("shaders", "scripts", "assets", "demos"):
        wanted = {name for name in files_in(ROOT / folder) if not name.startswith("tools/")}
        assert files_in(tree / "share/orrery" / folder) == wanted
    assert files_in(tree / "share/doc/orrery/docs") == files_in(ROOT / "docs")
    assert files_in(tree / "include") == {f"orrery/{name}" for name in PUBLIC_HEADERS}
    assert "Bitstream" in (tree / "share/orrery/fonts/LICENSE").read_text()
    for name in files_in(tree):
        assert (tree / name).resolve().is_relative_to(tree.resolve())
        for folder in (ROOT, BUILD):
            assert not re.search(rb"(?<![\w.])" + re.escape(os.fsencode(folder)) + rb"\b",
                                 (tree / name).read_bytes()), name


def test_the_library_exports_what_the_headers_declare_and_no_more(scene):
    code = run(scene, "cc", "-E", "-P", "-I", ROOT / "engine", ROOT / "engine/orrery.h")
    declared = set(re.findall(r"\borr_\w+", code)) - set(re.findall(r"inline \w+ (orr_\w+)", code))
    exported = run(scene, "nm", "-D", "--defined-only", "-j", BUILD / "liborrery.so").split()
    assert "orr_engine_create" in exported
    assert set(exported) == declared


def test_a_host_builds_with_find_package(scene, tree):
    write_project(scene, "find_package(orrery 0.1 REQUIRED)")
    check_hosts_a_scene(scene, build_project(scene, f"-DCMAKE_PREFIX_PATH={tree}"))


def test_a_host_builds_with_pkg_config(scene, tree):
    libraries = library_folder(tree)
    scene.write("game.c", HOST)
    flags = run(scene, "pkg-config", "--cflags", "--libs", "orrery",
                PKG_CONFIG_PATH=libraries / "pkgconfig")
    run(scene, "sh", "-c", f"cc game.c -o game {flags}")
    check_hosts_a_scene(scene, "./game")

    # The library's path is now relative, and the host leaves the folder that it is relative to.
    moved = tree.rename(scene.folder / "again") / libraries.relative_to(tree)
    check_hosts_a_scene(scene, "./game", LD_LIBRARY_PATH=moved.relative_to(scene.folder))


def test_a_host_pulls_the_project_in_with_fetch_content(scene):
    # A repository of the files as they are now, whatever has been committed or checked out.
    repository = scene.folder / "orrery.git"
    scene.env = {name: value for name, value in scene.env.items() if not name.startswith("GIT_")}
    scene.env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=Orrery tests",
           "-c", "user.email=tests@orrery.invalid"]
    run(scene, "git", "init", "--bare", "--initial-branch=main", repository)
    run(scene, *git, "add", "--all")
    run(scene, *git, "commit", "--message=The working tree")

    write_project(scene, f"""
        include(FetchContent)
        FetchContent_Declare(orrery GIT_REPOSITORY "{repository.as_uri()}" GIT_TAG main)
        FetchContent_MakeAvailable(orrery)
    """)
    check_hosts_a_scene(scene, build_project(scene, "-DCMAKE_C_FLAGS=-O0"))

    # Installed, the host takes the library and the data along, and needs its build no more.
    run(scene, "cmake", "--install", "game-build", "--prefix", scene.folder / "installed")
    shutil.rmtree(scene.folder / "game-build")
    tree = (scene.folder / "installed").rename(scene.folder / AWKWARD_NAME)
    assert files_in(tree / "bin") == {"game"}
    check_hosts_a_scene(scene, tree / "bin/game")


def check_tarball(scene, path, tree):
    with tarfile.open(path) as archive:
        assert {(member.uid, member.mode) for member in archive if not member.issym()} == {
            (0, 0o644), (0, 0o755)}
    run(scene, "tar", "-xf", path)
    unpacked = scene.folder / path.name.removesuffix(".tar.gz")
    assert files_in(unpacked) == files_in(tree)
    check_draws(scene, unpacked / "bin/orrery")


def check_deb(scene, path):
    def packages(field):
        listed = run(scene, "dpkg-deb", "--field", path, field)
        return {entry.split()[0] for entry in listed.split(",")}

    assert packages("Depends") >= {"libc6", "libglfw3", "libegl1", "libgl1", "liblua5.4-0",
                                   "fonts-dejavu-core"}
    assert packages("Suggests") == {"assimp-utils", "ffmpeg"}
    for line in run(scene, "dpkg-deb", "--contents", path).splitlines():
        mode, owner, _, _, _, name = line.split(maxsplit=5)
        wanted = {"d": "drwxr-xr-x", "l": "lrwxrwxrwx"}.get(mode[0], "-rw-r--r--")
        is_program = name.startswith(("./usr/bin/", "./usr/lib/orrery/decode-",
                                      "./usr/lib/orrery/vet-")) and mode[0] == "-"
        assert mode == ("-rwxr-xr-x" if is_program else wanted), name
        assert owner == "root/root"

    usr = scene.folder / "root/usr"
    run(scene, "dpkg-deb", "--extract", path, usr.parent)
    assert [name for name in files_in(usr) if not (usr / name).exists()] == []
    assert all(font.is_symlink() for font in (usr / "share/orrery/fonts").iterdir())
    notices = (usr / "share/doc/orrery/copyright").read_text()
    for part in ("LICENSE", "assets/CREDITS.md", "packaging/third-party.txt"):
        assert (ROOT / part).read_text() in notices
    check_draws(scene, usr / "bin/orrery")


def test_the_packages_hold_a_program_that_works(scene, tree):
    # Whoever packs them may keep their own files private.
    command = shlex.join(map(str, [ROOT / "packaging/make-packages", BUILD, "out"]))
    printed = run(scene, "sh", "-c", f"umask 077; {command}",
                  DPKG_DEB_COMPRESSOR_TYPE="none").splitlines()
    tarball, = scene.folder.glob("out/orrery-*.tar.gz")
    assert str(tarball) == printed[0]
    check_tarball(scene, tarball, tree)
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("the .deb needs dpkg-dev")
    deb, = scene.folder.glob("out/orrery_*.deb")
    check_deb(scene, deb)
