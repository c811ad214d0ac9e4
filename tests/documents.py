"""Scene files and templates for tests, and a session that can be launched again."""
import json

from console import Session

SCENE = "main.scene.json"
LAMP = "lamp.template.json"

COUNTER = """
    Properties = { step = { default = 1, min = 0, max = 10 }, word = "x" }
    function Init(self) self.count, self.first = 0, self.step end
    function Update(self) self.count = self.count + self.step end
"""


def text(document):
    return json.dumps({"format": 1, **document}, indent=1)


def texts(files):
    """The files, with each dict written as a document."""
    return {name: text(item) if isinstance(item, dict) else item for name, item in files.items()}


def material(**fields):
    return {"components": {"Material": fields}}


def bulb(name="bulb", **fields):
    return {"name": name, "components": {"Light": {"type": "point", **fields}}}


class Level(Session):
    """A batch, which takes in saved files only when told to, unless it `watches`."""

    def __init__(self, scene, lua=None, files=None, watches=False):
        super().__init__(scene, lua, texts(files or {}),
                         ("--no-render",) if watches else ("--no-render", "--frames", 0))

    def read(self, name=SCENE):
        return json.loads(self.bytes(name))

    def bytes(self, name=SCENE):
        return (self.scene.folder / name).read_bytes()

    def put(self, name, document):
        self.scene.write(name, text(document))
        return self.do(":reload")

    def says(self, *lines):
        """What the lines write to standard error."""
        return self.try_lines(*lines)[1]

    def store(self):
        said = self.says(":save")
        assert said and all(line.startswith("saved ") for line in said.splitlines()), said

    def field(self, path, name):
        """A number, to the precision of a float."""
        return round(self.number(f"Find({path!r}).{name}"), 5)

    def relaunch(self):
        self.live.finish()
        return Level(self.scene)
