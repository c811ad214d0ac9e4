"""Levels of detail, against pictures of the whole mesh."""
import math

import numpy as np
import pytest

# A bumpy ring of 7,200 triangles. With `faceted`, no two of them share a vertex.
DENSE = """
    local function CreateDense(faceted)
      local n, positions, uvs, indices = 60, {}, {}, {}
      local function add(i, j)
        local u, v = i % n / n * 2 * math.pi, j % n / n * 2 * math.pi
        local r = 0.14 + 0.02 * math.sin(5 * u) * math.sin(3 * v)
        local out = 0.34 + r * math.cos(v)
        positions[#positions + 1] = Vec3(out * math.cos(u), r * math.sin(v), out * math.sin(u))
        uvs[#uvs + 1] = {i / n, j / n}
        return #positions
      end
      for k = 0, faceted and -1 or (n + 1) ^ 2 - 1 do add(k // (n + 1), k % (n + 1)) end
      for k = 0, n * n - 1 do
        for _, step in ipairs({{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}}) do
          local i, j = k // n + step[1], k % n + step[2]
          indices[#indices + 1] = faceted and add(i, j) or i * (n + 1) + j + 1
        end
      end
      return CreateMesh{positions = positions, uvs = uvs, indices = indices}
    end
"""
SHAPES = {"CreateSphere()": 960, "CreateCylinder()": 128, "CreateCone()": 512,
          "CreateTorus()": 1920, "CreateMonkey()": 3936, "CreateDense()": 7200,
          "CreateDense(true)": 7200}
CHECKS = """e:SetTexture(CreateTexture(8, 8, function(x, y)
              return (x + y) % 2 == 0 and "#ffffff" or "#203040"
            end))"""


def row(scene, scale, heights, more="", last=""):
    """The shapes side by side, at `scale` pixels a metre, in a picture `heights` times as high as
    the pictures that it returns of each. The shapes are large in a picture that is not high."""
    side, count = 2 * scale, len(SHAPES)
    picture = scene.render(DENSE + f"""
        Environment.background = "#00000000"
        local camera = CreateCamera()
        camera.Camera.fov = {2 * math.degrees(math.atan(heights / 30))}
        for i, e in ipairs({{{", ".join(SHAPES)}}}) do
          e:SetTransform({{2 * i - {count + 1}, 0, -30}}, {{40, 30, 10}})
          {more}
        end
        {last}
    """, size=(side * count, side * heights), msaa=4)
    top = side * (heights - 1) // 2
    return np.split(picture.pixels[top:top + side], count, axis=1), picture.stats["triangles"]


def shown(pixels):
    return pixels[..., :3] * pixels[..., 3:] / 255


def distance(a, b):
    return np.sqrt(np.mean((shown(a) - shown(b)) ** 2))


# Until it is tiny, the faceted ring shows its facets and stays whole. The rest lose over half.
HALVED = (sum(SHAPES.values()) + SHAPES["CreateDense(true)"]) / 2


@pytest.mark.parametrize("scale, more, most",
                         [(24, "", HALVED), (8, "", 3000), (16, CHECKS, HALVED)],
                         ids=["small", "tiny", "textured"])
def test_small_meshes_lose_triangles_but_not_a_pixel(scene, scale, more, most):
    wholes, all_triangles = row(scene, scale, 1, more)
    coarse_ones, triangles = row(scene, scale, 5, more)
    assert all_triangles == sum(SHAPES.values())
    assert triangles < most
    for name, whole, coarse in zip(SHAPES, wholes, coarse_ones):
        # An outline that moved a pixel would fill one that was empty, or empty one that was full.
        assert np.abs(whole[..., 3] - coarse[..., 3]).max() < 255, name
        moved = min(distance(whole, np.roll(whole, 1, axis)) for axis in (0, 1))
        assert distance(whole, coarse) < moved / 2, name


def test_a_coarse_mesh_is_not_shaded_by_its_whole_self(scene):
    lamp = """
        Environment.map = "none"
        local lamp = CreateLight("spot")
        lamp:SetPosition(-6, 0, -27)
        lamp.Light.intensity, lamp.Light.shadows = 12, %s
    """
    plain, shadowed = (row(scene, 8, 5, last=lamp % on)[0][0] for on in ("false", "true"))
    assert shown(plain)[6:10, 6:10].min() > 100
    assert np.abs(plain - shadowed)[6:10, 6:10].max() <= 8


def test_the_level_does_not_depend_on_earlier_frames(scene):
    lua = DENSE + """
        CreateCamera()
        local e = CreateDense()
        function Update() e:SetTransform({0, 0, GetFrame() < FIRST and -200 or -8}, {40, 0, 0}) end
    """
    direct, from_afar = (scene.render(lua.replace("FIRST", first), frames=2, size=(128, 128))
                         for first in "12")
    assert direct.stats["triangles"] == from_afar.stats["triangles"] < 7200
    assert np.array_equal(direct.pixels, from_afar.pixels)


def test_levels_from_the_cache_are_those_that_are_made_and_damage_is_mended(scene, tmp_path):
    lua = DENSE.replace("= 60,", "= 160,") + """
        CreateCamera()
        CreateDense():SetTransform({0, 0, -4}, {40, 0, 0})
    """
    scene.env = {**scene.env, "XDG_CACHE_HOME": str(tmp_path / "own cache")}

    def files():
        return {path: path.read_bytes() for path in tmp_path.glob("own cache/orrery/level-*")}

    made = scene.render(lua, size=(128, 128))
    sound, times = files(), [path.stat().st_mtime_ns for path in files()]
    read = scene.render(lua, size=(128, 128))
    assert len(sound) == 2 and times == [path.stat().st_mtime_ns for path in sound]
    for (path, data), cut in zip(sound.items(), (0, 9)):
        path.write_bytes(data[:100] + b"damage" + data[106 + cut:])
    mended = scene.render(lua, size=(128, 128))
    assert files() == sound
    for picture in read, mended:
        assert picture.stats["triangles"] == made.stats["triangles"] < 51200 / 4
        assert np.array_equal(picture.pixels, made.pixels)


@pytest.mark.parametrize("shape", ["CreateCylinder()", "CreateCone()"])
def test_a_long_thin_pole_loses_triangles_but_not_its_width(scene, shape):
    picture = scene.render(f"""
        Environment.background = "#00000000"
        local camera = CreateCamera()
        camera.Camera.fov = {2 * math.degrees(math.atan(1 / 30))}
        {shape}:SetTransform({{0, 0, -30}}, {{0, 20, 0}}, {{0.06, 1.8, 0.06}})
    """, size=(40, 200), msaa=4)
    assert picture.stats["triangles"] <= SHAPES[shape] // 4
    width = picture.pixels[10:190, :, 3].sum() / 255 / 180
    assert width == pytest.approx(6 if "Cylinder" in shape else 3, abs=0.6)
