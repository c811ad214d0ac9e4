"""Random edits to random scenes. Set ORRERY_SEEDS to try more of them."""
import os
import random

import pytest

from console import Session

SEEDS = int(os.environ.get("ORRERY_SEEDS", 0))
NAMES = ["a", "b", "c", "coin"]


def number(r):
    return r.choice(["0", "1", "2", "0.5", "math.random()", "LIMIT", "lib.size"])


def variable(r):
    return f"v{r.randrange(4)}"


def create(r):
    name = r.choice(["", "", f'"{r.choice(NAMES)}"'])
    return r.choice(["CreateCube", "CreateSphere", "CreateEntity", "CreateCamera", "make",
                     "lib.make"]) + f"({name})"


def statement(r):
    """One line of a set-up. The variables v0 to v3 always hold entities."""
    e, other, n = variable(r), variable(r), number(r)
    script = r.choice(["x", "y"])
    return r.choice([
        f"{e} = {create(r)}",
        f"{e} = {create(r)}",
        f"{create(r)}",
        f"for i = 1, {r.randrange(4)} do list[#list + 1] = {{e = {create(r)}, n = i}} end",
        f"SetPosition({e}, {n}, {number(r)}, 0)",
        f"SetRotation({e}, 0, {n} * 30, 0)",
        f"SetColor({e}, 1, math.min({n}, 1), 0)",
        f"SetRotationSpeed({e}, {n})",
        f'AddComponent({e}, "Light").intensity = {n}',
        f'RemoveComponent({e}, "Material")',
        f"SetTexture({e}, CreateTexture(1, 1, function() return {r.random():.2f}, 0, 0 end))",
        f"pcall(SetParent, {e}, {other}, {r.choice(['true', 'false'])})",
        f"Destroy({create(r)})",
        f'if not GetScript({e}, "{script}") then AttachScript({e}, "{script}", {{k = {n}}}) end',
        f'if GetScript({e}, "{script}") then DetachScript({e}, "{script}") end',
        f"g{r.randrange(3)} = {r.choice([n, e, 'state', 'list', '{1, {2}}', 'Vec3(1, 2, 3)'])}",
        f"state.k{r.randrange(3)} = {r.choice([n, 'nil', '{}', 'list', 'Random(3)', 'make'])}",
        f"state[{e}] = {n}",
        f"setmetatable(state, {r.choice(['nil', '{__index = lib}', 'lib'])})",
        f"count = count + {n}",
        f"function F{r.randrange(2)}() count = count + {n} return {e} end",
        f"t = Every(0.0{r.randrange(2, 6)}, function() print('every', count, {n}) end)",
        f"After(0.0{r.randrange(2, 6)}, function() "
        f"print('after', IsValid({e}) and GetName({e})) end)",
        "if t then t:Cancel() end",
        f"StartTask(function() local x = {n} Wait(0.03) print('task', x) end)",
        f"Render.exposure = {n}",
        f"SetTimeScale(1 + {n})",
    ])


def instance_statement(r):
    n = number(r)
    return r.choice([
        f"self.f{r.randrange(3)} = {r.choice([n, '{self.k}', 'GetPosition(self.entity)'])}",
        f'self.child = CreateCone("{r.choice(NAMES)}") self.child:SetParent(self.entity)',
        "CreateTorus()",
        f"SetScale(self.entity, {n})",
        f"Every(0.05, function() print('tick', self.k, {n}) end)",
        "total = total + 1",
    ])


class Project:
    def __init__(self, r):
        self.r = r
        self.main = [statement(r) for _ in range(14)]
        self.scripts = {name: [instance_statement(r) for _ in range(3)] for name in "xy"}
        self.size = self.limit = 1

    def edit(self):
        r = self.r
        lines, make = r.choice([(self.main, statement)] * 3 +
                               [(self.scripts[r.choice("xy")], instance_statement)])
        action, at = r.randrange(7), r.randrange(len(lines) + 1)
        if action < 2 or len(lines) < 2:
            lines.insert(at, make(r))
        elif action == 2:
            lines.pop(at - 1)
        elif action == 3:
            lines[at - 1] = make(r)
        elif action == 4:
            lines.insert(r.randrange(len(lines)), lines.pop(at - 1))
        elif action == 5:
            lines.insert(at, r.choice(lines))
        else:
            self.size, self.limit = r.randrange(3), r.randrange(3)

    def files(self):
        head = f'local lib, LIMIT = require("lib"), {self.limit}\n'
        files = {name + ".lua": head + "local total = 0\nfunction Init(self)\n" + "\n".join(lines) +
                 "\nend\nfunction Update(self) print(self.k, total, math.random(99)) end\n"
                 for name, lines in self.scripts.items()}
        files["lib.lua"] = (f"local lib = {{size = {self.size}}}\n"
                            "function lib.make(name) return (CreateCylinder(name)) end\n"
                            "return lib\n")
        files["main.lua"] = head + """local count, list, state = 0, {}, {}
local function make(name)
  local made = CreateCube(name)
  CreateSphere():SetParent(made)
  return made
end
local v0, v1, v2, v3 = CreateCube(), CreateCube("a"), CreateSphere(), CreateEntity()
""" + "\n".join(self.main) + """
function Update()
  local words = {count, #list}
  for key in pairs(state) do words[#words + 1] = type(key) == "string" and key or GetName(key) end
  for _, e in ipairs(FindAll("coin")) do words[#words + 1] = GetWorldPosition(e).x end
  for _, e in ipairs(GetChildren(v0)) do words[#words + 1] = GetName(e) end
  print(table.concat(words, " "))
end
"""
        return files


@pytest.mark.parametrize("seed", range(SEEDS or 12))
def test_a_reloaded_static_scene_equals_a_cold_start(scene, seed):
    r = random.Random(seed)
    project = Project(r)
    s = Session(scene, None, project.files())
    for _ in range(15):
        for _ in range(r.randint(1, 4)):
            project.edit()
        for name, text in project.files().items():
            scene.write(name, text)
        s.do(":reload")
        cold = scene.command("run", "main.lua", "--no-render", "--console", "--paused",
                             stdin=":hash\n:step 8\n:hash\n").lines
        assert s.do(":hash") == cold[:1], project.files()["main.lua"]
    assert s.do(":step 8", ":hash") == cold[1:]


LATE_FILE = """
    local game = GetSceneScript()
    game.arrivals[#game.arrivals + 1] = {e = CreateCube("late"), f = function() return game end}
    AttachScript(game.arrivals[#game.arrivals].e, "x")
    Every(0.05, function() print("tick") end)
"""
SPAWNS = ['AttachScript(CreateCube(), "x", {k = 1})', 'AttachScript(CreateEntity("a"), "y")',
          'require("late")', "After(9, print) CreateSphere('b')"]
MISCHIEF = ['local e = Find("%s") if e then SetPosition(e, 7, 7, 7) end',
            'local e = Find("%s") if e and GetScript(e) then GetScript(e).f0 = {} end',
            'g0, g1 = {}, Find("%s")', 'if t then t:Cancel() end -- %s']
DAMAGE = ['local e = Find("%s") if e then Destroy(e) end',
          'local e = Find("%s") if e and GetScript(e, "x") then DetachScript(e, "x") end']


@pytest.mark.parametrize("seed", range(SEEDS or 8))
def test_a_running_scene_doubles_nothing_and_takes_a_comment_as_no_change(scene, seed):
    r = random.Random(seed)
    project, spawned, is_damaged = Project(r), [], seed % 2

    def files(comment=""):
        texts = {**project.files(), "late.lua": LATE_FILE}
        texts["main.lua"] = "arrivals = {}\n" + texts["main.lua"].split("function Update()")[0]
        return {name: comment + text for name, text in texts.items()}

    def save(texts):
        for name, text in texts.items():
            scene.write(name, text.encode())
        s.do(":reload")

    s = Session(scene, None, files())
    for _ in range(10):
        spawned.append(r.choice(SPAWNS))
        s.do(f":step {r.randint(1, 5)}", spawned[-1],
             r.choice(MISCHIEF + DAMAGE * is_damaged) % r.choice(NAMES))
        for _ in range(r.randint(1, 3)):
            project.edit()
        save(files())
        s.step(r.randrange(3))
        before = s.ask(":hash")
        save(files("-- A comment.\n"))
        assert s.ask(":hash") == before, s.outcome
        assert s.outcome.endswith(": nothing changed")

    def count(session):
        session.do("SetTimeScale(1)", ":step 9")
        ticks = sum(line.startswith("tick") for line in session.step(30))
        return [*map(int, session.ask("GetEntityCount(), #arrivals").split()), ticks]

    cold = Session(scene, None)
    cold.do(":step 1", *spawned)
    for have, should in zip(count(s), count(cold)):
        assert have <= should if is_damaged else have == should


LEVEL_HEAD = """local lib, LIMIT = require("lib"), 1
local count, list, state, make = 0, {}, {}, CreateCube
local v0, v1, v2, v3 = CreateCube(), CreateCube("a"), CreateSphere(), CreateEntity()
"""
ENEMY = """local Enemy = require("class")()
function Enemy:Init(n) self.hp, self.born, self.luck = n, GetTime(), math.random() end
return Enemy
"""
PLAY = ['levels[#levels + 1] = LoadScene("level")', 'levels[#levels + 1] = LoadScene(Build, {3})',
        "if #levels > 0 then Destroy(table.remove(levels, 1)) end", 'Spawn("pot")',
        'arrivals[#arrivals + 1] = require("enemy")(GetFrame())',
        "local n = GetFrame() After(9, function() n = n + 1 end)",
        'g2 = tostring({}) .. Tweak("luck", 1)']
BUILD = """levels, arrivals = {}, {}
function Build(args)
  for i = 1, args[1] do CreateCube("coin"):SetPosition(i, math.random(), GetTime()) end
  Render.bloom = math.random() / 10
end
"""


@pytest.mark.parametrize("seed", range(SEEDS or 10))
def test_an_unrelated_edit_changes_nothing_in_a_game_that_has_been_played(scene, seed):
    """The edit is taken back before the hashes are compared, since they cover code too. A value
    that it had disturbed would stay so."""
    r = random.Random(seed)
    files = {**Project(r).files(), "late.lua": LATE_FILE, "enemy.lua": ENEMY,
             "level.lua": LEVEL_HEAD + "\n".join(statement(r) for _ in range(10)),
             "pot.template.json": '{"scripts": {"x.lua": {"k": 2}}, "children": [{"name": "b"}]}'}
    files["main.lua"] = BUILD + files["main.lua"].split("function Update()")[0]
    s = Session(scene, None, files)
    for _ in range(12):
        s.do(f":step {r.randint(1, 5)}", r.choice(PLAY + SPAWNS), r.choice(PLAY),
             r.choice(MISCHIEF + DAMAGE) % r.choice(NAMES), f":step {r.randrange(3)}")
        before = s.ask(":hash")
        name = r.choice([name for name in files if name.endswith(".lua")])
        extra = r.choice(["-- A comment.\n\n", "function Unused() end\n", "unused = {1}\n"])
        for text in extra + files[name], files[name]:
            scene.write(name, text.encode())
            s.do(":reload")
        assert s.ask(":hash") == before, (name, extra, s.outcome)
