"""Drives a paused scene through its console."""
import itertools
import textwrap

PAUSED = ("--console", "--paused")


def type_lines(scene, lua, *lines, args=("--no-render",), files=None, **expect):
    """Runs the scene, paused, with these lines as its whole input. `expect` is as for `command`."""
    scene.write_all(lua, files)
    return scene.command("run", "main.lua", *PAUSED, *args,
                         stdin="".join(line + "\n" for line in lines), **expect)


class Console:
    """A running program that is asked one thing after another.

    Unless `args` says otherwise it is a batch, which takes in saved files only when told to.
    """

    def __init__(self, scene, lua, *, args=("--no-render", "--frames", 0), files=None):
        self.scene = scene
        self.live = scene.start(lua, args=(*PAUSED, *args), files=files)

    def __call__(self, *lines):
        """Types the lines, and returns all that was printed since the last call."""
        return self.live.converse(*lines)

    def rewrite(self, lua, name="main.lua"):
        self.scene.write(name, lua)
        return self(":reload")


class Session(Console):
    """A console that also reads standard error, which must be empty unless tried."""

    def __init__(self, scene, lua, files=None, args=("--no-render",)):
        super().__init__(scene, lua, args=args, files=files)
        self._marks = itertools.count()
        self._errors_seen = 0
        self.outcome = ""  # What the last reload said of itself.
        self.start_output, self.start_errors = self.try_lines()

    def try_lines(self, *lines):
        """Standard output as lines and standard error as text, since the last time."""
        mark = f"@{next(self._marks)}@"
        out = self(*lines, f"error('{mark}', 0)")
        self.live.wait_for_error(mark)
        errors = self.live.stderr.lines[self._errors_seen:]
        count = next(i for i, line in enumerate(errors) if mark in line)
        self._errors_seen += count + 1
        self.outcome = next((line for line in errors[count::-1] if line.startswith("reloaded")),
                            self.outcome)
        noise = ("reloaded", "stack traceback:", "\tconsole:")
        return out, "\n".join(line for line in errors[:count] if not line.startswith(noise))

    def do(self, *lines):
        """Runs console lines that must not fail, and returns what they print."""
        out, errors = self.try_lines(*lines)
        assert not errors, errors
        return out

    def ask(self, expression):
        (line,) = self.do(expression)
        return line.replace("\t", " ")

    def number(self, expression):
        return float(self.ask(expression))

    def step(self, frames):
        return self.do(f":step {frames}")

    def change(self, name, old, new):
        text = (self.scene.folder / name).read_text()
        assert old in text
        self.scene.write(name, text.replace(old, new, 1).encode())

    def edit(self, old, new, name="main.lua"):
        """Replaces some text in a file, and applies it. Returns what that prints."""
        self.change(name, old, new)
        return self.do(":reload")

    def save(self, text, name="main.lua"):
        self.scene.write(name, textwrap.dedent(text))
        return self.do(":reload")

    def touch(self, name="main.lua"):
        """Saves a file with one more comment, which must change nothing."""
        before = self.ask(":hash")
        self.scene.write(name, b"-- A comment.\n" + (self.scene.folder / name).read_bytes())
        self.do(":reload")
        assert self.ask(":hash") == before

    def bad_edit(self, old, new, name="main.lua"):
        """As edit, for a save that must be refused. Returns the error."""
        self.change(name, old, new)
        out, errors = self.try_lines(":reload")
        assert errors and not out
        return errors
