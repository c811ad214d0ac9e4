"""Skins, morphs and PlayAnimation. Expected values follow the formulas of glTF 2.0's appendix C."""
import numpy as np
import pytest
from pytest import approx

from console import Console
from gltf_builder import limb, triangle

HEAD = """
model = CreateModel("m.glb")
part = Find("part")
function show(v) print(v.x, v.y, v.z) end
function box()
  local a, b = model:GetBounds()
  print(a.x, a.y, a.z, b.x, b.y, b.z)
end
"""
WATCH_X = "\nfunction LateUpdate() print(part:GetPosition().x) end"


def along_x(*xs):
    return [[x, 0, 0] for x in xs]


def about_y(*degrees):
    return [[0, np.sin(half), 0, np.cos(half)] for half in np.radians(degrees) / 2]


def walker():
    gltf = triangle(translation=[-8, 0, 0])
    gltf.animation("Walk", (0, "translation", [0, 1], along_x(0, 4)))
    gltf.animation("Stand", (0, "translation", [0, 2], along_x(100, 100)))
    gltf.animation(None, (0, "scale", [0, 3], [[2, 2, 2]] * 2))
    return gltf


def play(scene, gltf, lua, frames=0, **expect):
    """Frames are a quarter of a second long."""
    return scene.run(HEAD + lua, frames=frames, args=["--dt", 0.25],
                     files={"m.glb": gltf.binary()}, **expect)


def xs(scene, gltf, lua, frames):
    return [x for x, in play(scene, gltf, lua + WATCH_X, frames).numbers]


@pytest.mark.parametrize("how, values, expected", [
    ("LINEAR", along_x(1, 5), [1, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5]),
    ("STEP", along_x(1, 5), [1] * 9 + [5, 5]),
    # It leaves at 3 a second and arrives at -2, and tangents are scaled by the 2 s between keys.
    ("CUBICSPLINE", along_x(99, 1, 3, -2, 5, 99),
     [1] + [(2 * t**3 - 3 * t**2 + 1) + 6 * (t**3 - 2 * t**2 + t) + 5 * (3 * t**2 - 2 * t**3)
            - 4 * (t**3 - t**2) for t in np.linspace(0, 1, 9)] + [5]),
])
def test_interpolation_holds_before_the_first_key_and_after_the_last(scene, how, values, expected):
    gltf = triangle()
    gltf.animation("a", (0, "translation", [0.5, 2.5], values, how))
    assert xs(scene, gltf, "model:PlayAnimation('a', {loop = false})", 11) == approx(expected)


def test_rotations_take_the_shorter_arc_at_an_even_speed(scene):
    gltf = triangle()
    gltf.animation("a", (0, "rotation", [0, 1], about_y(0, 200)))
    lua = "model:PlayAnimation(1) function LateUpdate() print(part:GetForward().z) end"
    assert sum(play(scene, gltf, lua, 3).numbers, []) == approx(
        -np.cos(np.radians([40, 80, 120])), abs=1e-5)


@pytest.mark.parametrize("lua, expected", [
    ("", [-8] * 6),
    ("model:PlayAnimation('Walk')", [1, 2, 3, 0, 1, 2]),
    ("function Update() part:PlayAnimation(1) end", [1, 2, 3, 0, 1, 2]),
    ("model:PlayAnimation('Walk', {loop = false, speed = 1.5})", [1.5, 3, 4, 4, 4, 4]),
    ("model:PlayAnimation('Walk', {speed = -1})", [3, 2, 1, 0, 3, 2]),
    ("model:PlayAnimation(1) model:PlayAnimation(1, {time = 1.5})", [3, 0, 1, 2, 3, 0]),
    ("model:PlayAnimation('Walk') SetTimeScale(0.5)", [0.5, 1, 1.5, 2, 2.5, 3]),
    ("model:PlayAnimation('Stand', {fade = 1})", [19, 46, 73, 100, 100, 100]),
    ("model:PlayAnimation('Walk') model:PlayAnimation('Stand', {fade = 1})",
     [25.75, 51, 75.75, 100, 100, 100]),
    ("model:PlayAnimation('Stand') model:StopAnimation(0.5)", [46, -8, -8, -8, -8, -8]),
    ("model:PlayAnimation('Stand') model:PlayAnimation(3)", [-8] * 6),
    ("model:PlayAnimation(1) model.Animation.playing = false model.Animation.time = 0.5", [2] * 6),
])
def test_looping_speed_and_fades(scene, lua, expected):
    assert xs(scene, walker(), lua, 6) == approx(expected)


def test_a_fade_that_interrupts_another_does_not_jump(scene):
    assert xs(scene, walker(), """
        model:PlayAnimation("Stand", {fade = 1})
        function Update()
          if GetFrame() ~= 3 then return end
          model:PlayAnimation("Walk", {fade = 0.5})
          print(part:GetPosition().x)
        end
    """, 4) == approx([19, 46, 46, (46 + 1) / 2, 2])


def test_an_ended_animation_leaves_its_nodes_to_scripts(scene):
    assert xs(scene, walker(), """
        model:PlayAnimation("Walk", {loop = false, speed = 2})
        function Update() if not model.Animation.playing then part:SetPosition(9, 0, 0) end end
    """, 4) == [2, 4, 9, 9]


def test_copies_of_a_model_never_move_each_others_nodes(scene):
    # Handles that have been used before have many mixes of index and generation.
    result = scene.run("""
        local arms = {}
        for i = 1, 40 do
          for _ = 1, i % 7 do Destroy(CreateEntity()) end
          arms[i] = CreateModel("models/arm.gltf")
          arms[i]:PlayAnimation("Flex")
        end
        function LateUpdate()
          if GetFrame() < 30 then return end
          for _, elbow in ipairs(FindAll("elbow")) do print(elbow:GetRotation().z) end
        end
    """, frames=30)
    assert len(result.lines) == 40 and len(set(result.lines)) == 1


def test_animations_are_listed_and_a_wrong_one_is_explained(scene):
    lines = play(scene, walker(), """
        for _, each in ipairs(model:GetAnimations()) do print(each.name, each.duration) end
        for _, which in ipairs{"walk", 0, 4} do print(pcall(PlayAnimation, model, which)) end
        print(pcall(PlayAnimation, CreateCube(), 1))
    """).lines
    assert lines[:3] == ["Walk\t1.0", "Stand\t2.0", "nil\t3.0"]
    assert 'no animation "walk" among "Walk", "Stand", 3; did you mean \'Walk\'?' in lines[3]
    assert "no animation 0: they go from 1 to 3" in lines[4] and "no animation 4" in lines[5]
    assert "not part of a model" in lines[6]


def test_bounds_and_rays_follow_joints_and_morphs(scene):
    assert play(scene, limb(), """
        box()
        Find("knee"):SetPosition(0, 3, -4)
        box()
        Find("skin"):SetMorphWeight("wide", 0.5)
        model:SetPosition(10, 0, 0)
        box()
        local hit = Raycast({11.9, 3, 5}, {0, 0, -1})
        assert(hit.entity == Find("skin") and not Raycast({60.5, 1, 5}, {0, 0, -1}))
        print(hit.distance, Find("skin"):GetMorphWeight(1))
    """).numbers == [[0, 0, 0, 1, 2, 0], [0, 0, -4, 1, 4, 0], [10, 0, -4, 12, 4, 0], [8, 0.5]]


@pytest.mark.parametrize("whole", [False, True], ids=["model", "mesh"])
@pytest.mark.parametrize("node, x", [(0, 0.5), (1, -0.5)], ids=["skin", "hip"])
def test_a_mirrored_skin_keeps_its_front(scene, node, x, whole):
    gltf = limb()
    gltf.json["nodes"][node]["scale"] = [-1, 1, 1]
    flatten = "model:Destroy() CreateCube().Mesh.source = 'm.glb'" if whole else ""
    assert play(scene, gltf, f"""
        {flatten}
        assert(not Raycast({{{x}, 1, -5}}, {{0, 0, 1}}))
        show(Raycast({{{x}, 1, 5}}, {{0, 0, -1}}).normal)
    """).numbers == [[0, 0, 1]]


def test_morph_weights_rest_at_their_defaults_and_are_animated(scene):
    gltf = limb()
    gltf.json["meshes"][0]["weights"] = [0.25]
    gltf.json["meshes"][0]["primitives"] *= 2
    gltf.animation("a", (0, "weights", [0, 1], [0, 4]))
    widths = play(scene, gltf, "box() model:PlayAnimation(1) LateUpdate = box", 2).numbers
    assert [box[3] for box in widths] == [1.5, 3, 5]


def test_scripts_may_move_and_destroy_nodes_of_one_copy(scene):
    gltf = limb()
    gltf.animation("a", (1, "translation", [0, 1], along_x(0, 4)),
                   (2, "translation", [0, 1], [[0, 1, 0], [0, 5, 0]]))
    boxes = play(scene, gltf, """
        local knee, skin = Find("knee"), Find("skin")
        CreateModel("m.glb")
        model:PlayAnimation(1)
        function Update()
          if GetFrame() == 2 then knee:SetParent(nil) end
          if GetFrame() == 3 then knee:Destroy() CreateEntity("knee") end
          if GetFrame() == 4 then skin:SetParent(nil) model:Destroy() model = skin end
        end
        LateUpdate = box
    """, 4).numbers
    assert boxes == [[1, 0, 0, 2, 3, 0], [0, 0, 0, 3, 4, 0], [3, 0, 0, 4, 2, 0], [0, 0, 0, 1, 2, 0]]


def test_animation_rewinds_and_goes_on_through_a_reload(scene):
    lua = HEAD + "model:PlayAnimation('Walk', {speed = 0.25})"
    console = Console(scene, lua, files={"m.glb": walker().binary()},
                      args=("--no-render", "--frames", 0, "--dt", 0.25))
    where = "part:GetPosition().x"
    at_three = console(":step 3", ":hash", where)
    assert console(":step 5", ":seek 3", ":hash", where) == at_three
    console.rewrite("local unrelated = 1\n" + lua.replace("0.25", "0.5"))
    assert console(":step 1", where) == ["1.25"]
    console.rewrite(lua.replace("'Walk'", "3"))
    assert console(":step 1", where, "part:GetScale().x") == ["-8.0", "2.0"]


def test_before_any_frame_an_edited_model_equals_a_cold_start(scene):
    lua = HEAD + "if #model:GetAnimations() > 0 then model:PlayAnimation(1, {fade = 1}) end"
    moving = limb()
    moving.json["meshes"][0]["weights"] = [0.5]
    moving.animation("a", (2, "translation", [0, 1], along_x(3, 4)))
    console = Console(scene, lua, files={"m.glb": triangle().binary()})
    for gltf in moving, walker(), limb(), triangle():
        console.rewrite(gltf.binary(), "m.glb")
        assert console(":hash") == Console(scene, lua)(":hash")


def test_a_material_setter_on_a_models_root_reaches_its_meshes(scene):
    result = scene.run("""
        local model, other = CreateModel("models/arm.gltf"), CreateModel("models/arm.gltf")
        model:SetColor(0, 0, 1)
        model:SetRoughness(0.125)
        model:SetTextureMapping({ scaleU = 2 })
        local function count(e)
          local n = e.Mesh and e.Material.color == Color(0, 0, 1) and e.Material.roughness == 0.125
          n = n and 1 or 0
          for _, child in ipairs(e:GetChildren()) do n = n + count(child) end
          return n
        end
        print(count(model) > 0, count(other), model.Material)""")
    assert result.lines == ["true\t0\tnil"]


def test_a_mapping_on_a_models_root_is_that_of_its_meshes(scene):
    def state(target):
        return Console(scene, f"""
            local model = CreateModel("m.glb")
            {target}:SetTextureMapping({{ scaleU = 2 }})
        """, files={"m.glb": triangle().binary()})(":hash")

    assert state("model") == state("model:GetChildren()[1]")
