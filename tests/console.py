"""Drives a paused scene through its console."""
import itertools

PAUSED = ("--console", "--paused")


def type_lines(scene, lua, *lines, args=("--no-render",), files=None, **expect):
    """Runs the scene, paused, with these lines as its whole input. `expect` is as for `command`."""
    for name, content in {**(files or {}), "main.lua": lua}.items():
        scene.write(name, content)
    return scene.command("run", "main.lua", *PAUSED, *args,
                         stdin="".join(line + "\n" for line in lines), **expect)


class Console:
    """A running program that is asked one thing after another.

    Unless `args` says otherwise it is a batch, which takes in saved files only when told to.
    """

    def __init__(self, scene, lua, *, args=("--no-render", "--frames", 0), files=None):
        self.scene = scene
        self.live = scene.start(lua, args=(*PAUSED, *args), files=files)
        self._marks = itertools.count()
        self._seen = 0

    def __call__(self, *lines):
        """Types the lines, and returns all that was printed since the last call."""
        mark = f"mark {next(self._marks)}"
        self.live.send("\n".join([*lines, repr(mark)]))
        self.live.wait_for(f"^{mark}$")
        start, self._seen = self._seen, self.live.stdout.lines.index(mark, self._seen) + 1
        return self.live.stdout.lines[start:self._seen - 1]

    def edit(self, lua, name="main.lua"):
        self.scene.write(name, lua)
        return self(":reload")
