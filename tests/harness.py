"""Drives the real program as a user would. Tests reach this through the `scene` fixture."""
import itertools
import json
import os
import re
import signal
import subprocess
import textwrap
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("ORRERY") or ROOT / "build/orrery").resolve()
SHARED = ROOT.parent / "shared"
DATA = Path(os.environ.get("ORRERY_TARGET_PROGRAM", PROGRAM)).parent / "share/orrery"
TARGET = os.environ.get("ORRERY_TARGET")  # If the program is for another system: see targets/.

# Only a broken program waits this long, so it can be far above the slowest honest run.
DEADLINE_S = 120
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|:\d+:\d+: runtime error: ")


def check_no_crash(status, stderr):
    assert not SANITIZER_REPORT.search(stderr), f"a sanitizer found a fault:\n{stderr}"
    assert status >= 0, f"killed by {signal.Signals(-status).name}:\n{stderr}"


def skip_if_unable(command):
    if TARGET == "arm64" and {"--headless", "--record", "--screenshot"} & set(command):
        pytest.skip("it draws")


def decoded(output):
    """Wine's drive Z: is the root."""
    text = output.decode(errors="replace")
    return text.replace("Z:/", "/") if TARGET == "windows" else text


def read_png(path):
    """An array of [y, x, RGBA] from 0 to 255. It is signed, so that differences do not wrap."""
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA")).astype(np.int32)


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def lines(self):
        return self.stdout.splitlines()

    @property
    def numbers(self):
        """Standard output as one list of numbers a line."""
        return [[float(word) for word in line.split()] for line in self.lines]


@dataclass
class Picture(Result):
    pixels: np.ndarray  # See read_png.
    stats: dict

    def at(self, x, y):
        return tuple(self.pixels[y, x].tolist())

    @property
    def centre(self):
        height, width, _ = self.pixels.shape
        return self.at(width // 2, height // 2)


class Stream:
    """Collects the lines of a pipe in the background, so that the program never blocks on it."""

    def __init__(self, pipe):
        self.lines = []
        self._seen = 0
        self._ended = False
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read, args=[pipe], daemon=True)
        self._reader.start()

    def _read(self, pipe):
        with pipe:
            for line in pipe:
                with self._changed:
                    self.lines.append(decoded(line).removesuffix("\n"))
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def next_match(self, pattern):
        """The first match after the previous one; None if the pipe or the deadline ends first."""
        match = None

        def is_settled():
            nonlocal match
            while not match and self._seen < len(self.lines):
                match = re.search(pattern, self.lines[self._seen])
                self._seen += 1
            return match or self._ended

        with self._changed:
            self._changed.wait_for(is_settled, DEADLINE_S)
        return match

    def text_at_end(self):
        self._reader.join(DEADLINE_S)
        return "".join(line + "\n" for line in self.lines)


class Live:
    """A running program. `stdout.lines` and `stderr.lines` hold all that it has written so far."""

    def __init__(self, command, folder, env):
        skip_if_unable(command)
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=folder, env=env, bufsize=0,
                                        stdin=pipe, stdout=pipe, stderr=pipe)
        self.stdout = Stream(self.process.stdout)
        self.stderr = Stream(self.process.stderr)
        self._marks = itertools.count()
        self._answered = 0

    def send(self, line):
        self.process.stdin.write(line.encode() + b"\n")

    def converse(self, *lines):
        """Types the lines at its console, and returns all that was printed since the last time."""
        mark = f"mark {next(self._marks)}"
        self.send("\n".join([*lines, repr(mark)]))
        self.wait_for(f"^{mark}$")
        start, self._answered = self._answered, self.stdout.lines.index(mark, self._answered) + 1
        return self.stdout.lines[start:self._answered - 1]

    def wait_for(self, pattern):
        """Waits for the next line of standard output that matches, and returns the re.Match."""
        return self._wait(self.stdout, pattern)

    def wait_for_error(self, pattern):
        """As wait_for, on standard error."""
        return self._wait(self.stderr, pattern)

    def _wait(self, stream, pattern):
        match = stream.next_match(pattern)
        assert match, "\n".join([f"no line matches {pattern!r}; exit status {self.process.poll()}",
                                 "--- stdout", *self.stdout.lines[-30:],
                                 "--- stderr", *self.stderr.lines[-60:]])
        return match

    def finish(self, status=0):
        """Ends the input, and waits for the program to leave by itself with this status."""
        self.process.stdin.close()
        self.process.wait(DEADLINE_S)
        result = self.stop()
        assert result.status == status, f"exit status {result.status}:\n{result.stderr}"
        return result

    def stop(self):
        """Ends the program if it still runs. Fails if it had crashed, or ignores the request."""
        self.process.stdin.close()
        self.process.terminate()
        try:
            status = self.process.wait(DEADLINE_S)
        finally:
            self.process.kill()
        result = Result(status, self.stdout.text_at_end(), self.stderr.text_at_end())
        check_no_crash(0 if status == -signal.SIGTERM else status, result.stderr)
        return result


class Scene:
    """A folder of files, and ways to run the program in it.

    run, render and start write `lua` to main.lua (None leaves the folder as it is) and `files`, a
    dict of names and contents, beside it. `path` names another scene than main.lua.
    """

    def __init__(self, folder, env):
        self.program = PROGRAM
        self.folder = folder
        self.env = env  # Each test has its own copy to change.
        self._started = []

    def write(self, name, content):
        """Writes bytes as they are, and text dedented and without its opening line break.

        So the line after the opening quotes is line 1. A running program sees the old file or
        the new one, never half of it.
        """
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes(content)
        partial.replace(path)
        return path

    def write_all(self, lua, files):
        """Writes the files, and `lua` as main.lua. Either may be None."""
        for name, content in (files or {}).items():
            self.write(name, content)
        if lua is not None:
            self.write("main.lua", lua)

    def command(self, *args, error=None, status=None, stdin=""):
        """Runs `orrery ARGS`, which must exit with 0 and write nothing to standard error.

        With `error`, a regular expression, standard error must match it instead ("" allows
        anything), and the status must be 1. `status` expects another.
        """
        skip_if_unable(line := [self.program, *map(str, args)])
        done = subprocess.run(line, cwd=self.folder, env=self.env,
                              input=stdin.encode(), capture_output=True, timeout=DEADLINE_S)
        result = Result(done.returncode, decoded(done.stdout), decoded(done.stderr))
        check_no_crash(result.status, result.stderr)
        if error is None:
            assert not result.stderr, f"unexpected on standard error:\n{result.stderr}"
        else:
            assert re.search(error, result.stderr), f"{error!r} is not in:\n{result.stderr}"
        if status is None:
            status = 0 if error is None else 1
        assert result.status == status, f"exit status {result.status}:\n{result.stderr}"
        return result

    def run(self, lua=None, *, frames=1, args=(), files=None, path="main.lua", **expect):
        """Simulates without drawing. `expect` is as for `command`."""
        self.write_all(lua, files)
        return self.command("run", path, "--no-render", "--frames", frames, *args, **expect)

    def render(self, lua=None, *, size=(64, 64), msaa=0, frames=1, args=(), files=None,
               path="main.lua", **expect):
        """Draws off screen, and returns the last frame as a Picture. `size` is (width, height)."""
        self.write_all(lua, files)
        shot, stats = self.folder / "screenshot.png", self.folder / "stats.json"
        shot.unlink(missing_ok=True)
        stats.unlink(missing_ok=True)
        result = self.command("run", path, "--headless", "--frames", frames, "--msaa", msaa,
                              "--size", "{}x{}".format(*size), "--screenshot", shot,
                              "--stats", stats, *args, **expect)
        return Picture(**vars(result), pixels=read_png(shot), stats=json.loads(stats.read_text()))

    def start(self, lua=None, *, args=("--no-render",), files=None, path="main.lua",
              command="run"):
        """Starts the scene in real time, and returns it as a Live, which ends with the test."""
        self.write_all(lua, files)
        return self.adopt(Live([self.program, command, path, *map(str, args)], self.folder,
                               self.env))

    def adopt(self, live):
        """Has a Live end with the test."""
        self._started.append(live)
        return live

    def kill(self, live):
        """Ends a program that `start` gave, with no chance to tidy up."""
        self._started.remove(live)
        live.process.kill()
        live.process.wait(DEADLINE_S)
        live.process.stdin.close()

    def close(self):
        try:
            for live in self._started:
                live.stop()
        finally:
            for live in self._started:
                live.process.kill()
