""":hash depends on all that a scene means, and on nothing else."""
import re

import pytest

from console import Console, type_lines

SCENE = """
    local hidden = 0
    function Bump() hidden = hidden + 1 end
    a, b = CreateCube("a"), CreateSphere("b")
    AttachScript(a, "part.lua")
    stream, list, pick = Random(1), {{}, {}}, math.sin
    timer = Every(1, Bump)
    resume = coroutine.wrap(function() for n = 1, 9 do coroutine.yield() end end)
    resume()
    StartTask(function() for key in pairs({x = 1, y = 2}) do Wait(1) end end)
    require("store")
"""
FILES = {"part.lua": "function Init(self) self.n = 1 end", "store.lua": "return {n = 1}"}


def hash_of(scene, lua, *lines, files=None):
    return type_lines(scene, lua, *lines, ":hash", files=files).lines[-1]


def test_two_runs_agree(scene):
    first = hash_of(scene, SCENE, ":step 90", files=FILES)
    assert re.fullmatch("[0-9a-f]{16}", first)
    assert hash_of(scene, SCENE, ":step 90") == first


def test_every_kind_of_change_shows(scene):
    changes = [
        "Bump()", "x = 1", "x = 1.0", "x = '1'", "x = a", "x = b", "x = a.Material",
        "x = Vec3(1, 0, 0)", "x = Vec3(0, 1, 0)", "list[2] = list[1]", "setmetatable(list, {})",
        "pick = math.cos",
        "pick = function() return 1 end", "pick = function() return 2 end", "resume()",
        "stream:Float()", "math.random()", "timer:Cancel()",
        "After(1, Bump)", "After(2, Bump)", "SetTimeScale(2)",
        "a:SetPosition(1, 0, 0)", "b:SetPosition(1, 0, 0)", "a:SetColor(1, 0, 0)", "a:SetParent(b)",
        "Destroy(b)", "CreateEntity('c')", "CreateEntity('d')",
        "Render.exposure = 2", "GetScript(a).n = 2", "DetachScript(a, 'part')",
        "require('store').n = 2",
        "a:SetTexture(CreateTexture(1, 1, function() return 1, 0, 0 end))",
        "a:SetTexture(CreateTexture(1, 1, function() return 0, 1, 0 end))",
    ]
    lines = [line for change in changes for line in (":restart", f"do {change} end", ":hash")]
    hashes = type_lines(scene, SCENE, ":hash", ":step", ":hash", *lines, files=FILES).lines
    assert len(set(hashes)) == len(hashes) == len(changes) + 2


def test_a_waiting_tasks_locals_count(scene):
    lua = "StartTask(function() local kept = seed seed = nil Wait(1) print(kept) end)"
    assert hash_of(scene, "seed = 1 " + lua) != hash_of(scene, "seed = 2 " + lua)


@pytest.mark.parametrize("detour", [
    "Destroy(CreateCube()) local spare = CreateCube() CreateCube():SetParent(spare) Destroy(spare)",
    "CreateTexture(1, 1, function() return 0, 0, 1 end) ReadText('store.lua')",
    "for i = 1, 1000 do local _ = {function() return i end} end",
    "After(1, print):Cancel()",
    "\n\n-- Every line has moved.\nlocal unused = 1\n",
])
def test_indices_ids_addresses_and_line_numbers_do_not_count(scene, detour):
    lua = SCENE + "a:SetTexture(CreateTexture(1, 1, function() return 1, 0, 0 end))"
    assert hash_of(scene, f"{detour} {lua}", files=FILES) == hash_of(scene, lua)


def test_the_order_in_which_keys_were_added_does_not_count(scene):
    fill = "t = {{}} for i = {} do t['key' .. i] = i end"
    assert hash_of(scene, fill.format("1, 99")) == hash_of(scene, fill.format("99, 1, -1"))


def test_long_chains_cycles_and_dead_coroutines_are_taken_in(scene):
    lua = """
        for i = 1, 200000 do local before = chain chain = {function() return before end} end
        chain.self, main = chain, coroutine.running()
        failed = coroutine.create(function() ("x"):rep(5000):gsub(".", error) end)
        coroutine.resume(failed)
        words = ("a b"):gmatch("%a")
    """
    assert hash_of(scene, lua) == hash_of(scene, lua) != hash_of(scene, lua, "chain.self = nil")


def test_hashing_leaves_no_trace(scene):
    """Both passes are in one process, since the collector's timing differs between processes."""
    lines = type_lines(scene, """
        weak = setmetatable({}, {__mode = "v"})
        function Update() weak[GetFrame()] = {} print(#weak, collectgarbage("count"), {}) end
    """, ":step 18", ":seek 0", ":step 9", ":hash", ":step 9").lines
    assert len(lines) == 37 and lines[:18] == lines[18:27] + lines[28:]


def test_a_reloaded_scene_that_never_ran_equals_a_cold_start(scene):
    edited = "CreateCone('new')\n" + SCENE.replace("hidden + 1", "hidden + 2") + "b:SetScale(2)"
    console = Console(scene, SCENE, files=FILES)
    [before] = console(":hash")
    console.rewrite(edited)
    assert console(":hash") == [hash_of(scene, edited)] != [before]
