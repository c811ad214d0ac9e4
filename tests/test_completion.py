"""The installed man page, and completion by the Tab key in real shells on a terminal."""
import os
import pty
import re
import select
import subprocess

import pytest

from harness import DEADLINE_S
from installed import AWKWARD_NAME, install, not_sanitized, run

pytestmark = not_sanitized

# Each shell, and what turns completion on in it. bash and fish find ours through XDG_DATA_DIRS.
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source /usr/share/bash-completion/bash_completion"),
    "zsh": (["zsh", "-f", "-i"], 'bindkey -e; fpath=("$TREE/share/zsh/site-functions" $fpath); '
                                 "autoload -U compinit; compinit -u -D"),
    "fish": (["fish", "-i"], "true"),
}

# What is typed before Tab, and what Tab adds.
COMPLETIONS = [
    ("ser", "ve"),
    ("solar-s", "ystem"),
    ("edit solar-s", "ystem"),
    ("run zeb", "ra.lua"),  # Not zebra.png or zebra.mp4.
    ("run yar", "d/"),
    ("run yard/sh", "ip.glb"),
    ("run two", " words.lua"),
    ("--headl", "ess"),
    ("zebra.lua --headl", "ess"),
    ("run --frames 3 solar-s", "ystem"),
    ("run --frames solar-s", ""),
    ("run zebra.lua solar-s", ""),
    ("run --screenshot zeb", "ra.png"),
    ("run --screenshot=zeb", "ra.png"),
    ("run --allow-read zeb", ""),
    ("new yar", "d/"),
    ("new --from solar-s", "ystem"),
    ("run --from solar-s", ""),
    ("run --record zeb", "ra.mp4"),
    ("serve --bin", "d"),
    ("serve --key-file zebra.p", "ng"),
    ("check --bin", ""),
    ("api --format cheat", "sheet"),
    ("api solar-s", ""),
]


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / AWKWARD_NAME
    install(folder)
    return folder


class Terminal:
    def __init__(self, command, folder, env):
        self.keyboard, screen = pty.openpty()
        self.process = subprocess.Popen(["setsid", "--ctty", *command], cwd=folder, env=env,
                                        stdin=screen, stdout=screen, stderr=screen)
        os.close(screen)

    def enter(self, keys, answer):
        os.write(self.keyboard, keys.encode() + b"\n")
        shown = b""
        while not (match := re.search(answer, shown)):
            assert select.select([self.keyboard], [], [], DEADLINE_S)[0], shown
            shown += os.read(self.keyboard, 4096)
        return match

    def complete(self, line):
        """Presses Tab, and then wraps the line in a command that prints it."""
        keys = f"{line}\t\x05 END\x01printf '%s\\a' BEGIN "
        words = self.enter(keys, rb"(?s)BEGIN\a(.*?)END\a")[1].decode()
        return words.replace("\a", " ").strip()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_demos_and_files(scene, tree, shell):
    for name in ("zebra.lua", "zebra.png", "zebra.mp4", "two words.lua", "yard/ship.glb"):
        scene.write(f"work/{name}", "")
    # With this folder, fish does not read every man page in the background.
    (scene.folder / ".local/share/fish/generated_completions").mkdir(parents=True)
    env = {"HOME": scene.folder, "PATH": f"{tree}/bin:{os.environ['PATH']}", "TERM": "xterm",
           "LANG": "C.UTF-8", "TREE": tree, "XDG_DATA_DIRS": f"{tree}/share:/usr/share"}
    command, set_up = SHELLS[shell]
    terminal = Terminal(command, scene.folder / "work", env)
    try:
        terminal.enter(f"{set_up}; printf 'READY\\a'", rb"READY\a")
        # zsh puts = after an option that takes a value, and takes back the / after a folder.
        got = [terminal.complete(f"orrery {typed}").rstrip("=/") for typed, _ in COMPLETIONS]
    finally:
        terminal.close()
    assert got == [f"orrery {typed}{added}".rstrip("/") for typed, added in COMPLETIONS]


def test_the_man_page_has_every_command_and_option_of_the_help(scene, tree):
    page = run(scene, "sh", "-c", 'man --warnings=w orrery 2>warnings', MANWIDTH="80",
               MANPATH=tree / "share/man", LC_ALL="C.UTF-8")
    assert (scene.folder / "warnings").read_text() == ""
    entries = re.findall(r"^  (orrery \w+|--[\w-]+)", scene.command("--help").stdout, re.MULTILINE)
    assert "orrery serve" in entries and "--frames" in entries
    assert [entry for entry in entries if not re.search(rf"^ {{7}}{entry}\b", page, re.M)] == []
    assert re.search(r"EXIT STATUS\n.*\b0 +All went well", page, re.DOTALL)
    assert not re.search(r"`|\]\(|\|--", page), "Markdown is left in the page"
