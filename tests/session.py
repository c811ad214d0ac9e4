"""A paused scene, driven through its console."""
import itertools
import textwrap


class Session:
    def __init__(self, scene, lua, files=None, args=("--no-render",)):
        self.scene = scene
        self.live = scene.start(lua, files=files, args=[*args, "--console", "--paused"])
        self._marks = itertools.count()
        self._out = self._err = 0
        self.start_output, self.start_errors = self._collect()

    def _collect(self):
        """Standard output as lines and standard error as text, since the last time."""
        mark = f"@{next(self._marks)}@"
        self.live.send(f"error('{mark}', 0)")
        self.live.send(f"print('{mark}')")
        self.live.wait_for(f"^{mark}$")
        self.live.wait_for_error(mark)
        out, err = self.live.stdout.lines, self.live.stderr.lines
        out_end = out.index(mark, self._out)
        err_end = next(i for i in range(self._err, len(err)) if mark in err[i])
        lines, errors = out[self._out:out_end], err[self._err:err_end]
        self._out, self._err = out_end + 1, err_end + 1
        noise = ("reloaded", "stack traceback:", "\tconsole:")
        return lines, "\n".join(line for line in errors if not line.startswith(noise))

    def try_lines(self, *lines):
        for line in lines:
            self.live.send(line)
        return self._collect()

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
