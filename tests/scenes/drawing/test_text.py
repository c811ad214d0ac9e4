"""Text over the picture and in the world."""
import json

import numpy as np
import pytest

from console import Session
from harness import DATA
from scenes.drawing.flat import STAGE, area, draw, ink, overlay

FONTS = DATA / "fonts"
BOLD = (FONTS / "DejaVuSans-Bold.ttf").read_bytes()
MONO = (FONTS / "DejaVuSansMono.ttf").read_bytes()


def written(scene, text, style="size = 30", x=10, **options):
    return overlay(scene, f'DrawText("{text}", {x}, 10, {{ {style} }})', **options)


def measure(scene, *calls, **options):
    return scene.run("\n".join(f"print(MeasureText({call}))" for call in calls), **options).numbers


def test_sizes_follow_the_font_and_not_the_window(scene):
    calls = ['"HH", {size = 100}', '"HH\\nH"', '""', "88", '"iii", {font = "m.ttf", size = 100}']
    sizes = measure(scene, *calls, files={"m.ttf": MONO})
    assert np.allclose(sizes, [[150.4, 125], [30.1, 50], [0, 25], [25.4, 25], [180.6, 125]],
                       atol=0.1)
    assert scene.render(size=(300, 20)).numbers == sizes


def test_text_lies_about_x_as_it_is_aligned(scene):
    (width, _), = measure(scene, '"██", {size = 30}')
    for align, share in ("left", 0), ("center", 0.5), ("right", 1):
        left, _, right, _ = ink(written(scene, "██", f'size = 30, align = "{align}"', x=100))
        assert (left, right) == pytest.approx((100 - share * width, 100 + (1 - share) * width),
                                              abs=1.1)


@pytest.mark.parametrize("text, lines", [
    ("one two three four", "one two\\nthree four"),
    ("a well-known thing", "a well-\\nknown\\nthing"),
    ("mmmmmmmm", "mmmmm\\nmmm"),
    ("日本語です。日本語", "日本語で\\nす。日本語"),
    ("שלום עולם שלום", "שלום עולם\\nשלום"),
])
def test_lines_wrap_where_the_language_lets_them(scene, text, lines):
    wrapped = written(scene, text, "width = 101")
    assert area(wrapped) > 50
    assert np.array_equal(wrapped.pixels, written(scene, lines, "").pixels)


def test_right_to_left_text_is_ordered_and_joined(scene):
    forced = "\\u{202D}"  # Left to right, as it is written here.
    for logical, visual in ("a אבג 12 b", "a 12 גבא b"), ("(אב) ג", "ג (בא)"), ("ببب", "ﺐﺒﺑ"):
        assert np.array_equal(written(scene, logical).pixels,
                              written(scene, forced + visual).pixels), logical


def test_the_systems_fonts_have_what_ours_lacks(scene):
    assert measure(scene, '"日本語", {size = 100}')[0][0] == pytest.approx(300)
    assert not np.array_equal(written(scene, "日").pixels, written(scene, "本").pixels)
    red, _, blue = written(scene, "🍎").pixels[..., :3].sum(axis=(0, 1))
    assert red > 2 * blue


@pytest.mark.parametrize("lua", ["function Update() DrawText(text .. GetFrame(), 0, 0) end",
                                 "function Update() CreateText(text .. GetFrame()) end"])
def test_a_letter_that_no_font_has_is_told_of_once(scene, lua):
    result = scene.run('text = "\\u{10FFF0}\\u{10FFF1}" ' + lua, frames=5, status=0,
                       error=r"no font has the letter .*U\+10FFF0")
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("data, cause", [
    (b"", "damaged"), (b"<html>Not found</html>", "damaged"), (BOLD[:len(BOLD) // 2], "damaged"),
    (BOLD[:-2000], "cut off"), (b"wOF2" + BOLD[4:], "web font"),
], ids=["empty", "html", "half", "end", "woff"])
@pytest.mark.parametrize("use", ['DrawText("a", 0, 0, {font = "x.ttf"})',
                                 'CreateText("a").Text.font = "x.ttf"'])
def test_a_damaged_font_is_an_error_that_names_it(scene, use, data, cause):
    scene.run(use, files={"x.ttf": data}, error=rf"main.lua:1: .*font 'x.ttf': .*{cause}")


def test_an_outline_surrounds_the_letters(scene):
    plain = written(scene, "o", "size = 60")
    ringed = written(scene, "o", 'size = 60, outline = "blue"')
    assert abs(area(ringed) - area(plain)) < 10
    assert np.subtract(ink(ringed, 2), ink(plain)) == pytest.approx([-3.5, -3.5, 3.5, 3.5], abs=1)


@pytest.mark.parametrize("text", ["8", "@&", "語", "سلام", "Åç̣"])
def test_text_in_the_world_has_the_shape_of_text_over_the_picture(scene, text):
    solid = draw(scene, f'Flat(CreateText("{text}")).Text.size = 8')
    flat = overlay(scene, f'DrawText("{text}", 100, 10, {{size = 80, align = "center"}})')
    assert ink(solid) == pytest.approx(ink(flat), abs=1.1)
    assert area(solid) == pytest.approx(area(flat), rel=0.04)


def test_it_is_sharp_and_whole_from_very_near(scene):
    picture = draw(scene,
                   'local t = Flat(CreateText("B")) t.Text.size = 60 t:SetRotation(9, 20, 31)',
                   msaa=4)
    red = picture.pixels[..., 0]
    soft = (red > 0) & (red < 255)
    beside_black = sum(np.roll(red == 0, (y, x), (0, 1)) for y in range(-2, 3)
                       for x in range(-2, 3))
    assert area(picture) > 2000 and not (soft & (beside_black == 0))[2:-2, 2:-2].any()


def test_solid_text_has_bounds_at_once_and_stops_rays_from_every_side(scene):
    assert scene.run("""
        local t = CreateText("I")
        t.Text.size, t.Text.depth = 2, 0.5
        local low, high = t:GetBounds()
        print(high.x - low.x, high.y - low.y, low.z, high.z)
        for _, way in ipairs { Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, -1, 0),
                               Vec3(0, 0, 1), Vec3(0, 0, -1) } do
          t.Material.doubleSided = false
          assert((Raycast(way * 5, -way).normal - way):Length() < 1e-4)
        end
        t.Text.text = " "
        assert(not Raycast({0, 0, 5}, {0, 0, -1}))
    """).numbers == [pytest.approx([0.197, 1.458, -0.25, 0.25], abs=0.002)]


def test_a_billboard_faces_the_view_and_takes_clicks_so(scene):
    text = 'local t = Flat(CreateText("██F")) t.Text.size = 4 '
    turned = text + "t:SetRotation(20, 90, 40) t.Text.billboard = true"
    assert np.array_equal(draw(scene, turned).pixels, draw(scene, text).pixels)
    game = Session(scene, (scene.folder / "main.lua").read_text().replace(text, turned)
                   + " function OnClick() print('hit') end", args=("--no-render", "--size",
                                                                   "200x120"))
    assert game.do(":mouse 75 60", ":button left down", ":step", ":button left up",
                   ":step") == ["hit"]


def test_a_click_on_a_billboard_has_a_normal_that_faces_the_view(scene):
    game = Session(scene, STAGE + """
        local t = CreateText("██F") t.Text.size = 4
        t:SetRotation(20, 90, 40) t.Text.billboard = true
        function OnClick(hit) normal = hit.normal end
    """, args=("--no-render", "--size", "200x120"))
    game.do(":mouse 75 60", ":button left down", ":step", ":button left up", ":step")
    assert game.number("normal.z") == pytest.approx(1)


def test_a_save_keeps_the_running_words_and_a_saved_font_arrives(scene):
    game = Session(scene, """
        t = CreateText("i")
        t.Text.size, t.Text.font = 1, "f.ttf"
        function Width() local low, high = t:GetBounds() return high.x - low.x end
        Width()
    """, files={"f.ttf": BOLD})
    game.do(":step", "t.Text.text = 'iiii'", ":step 2")
    width = game.number("Width()")
    game.touch()
    game.edit("= 1,", "= 2,")
    assert game.number("Width()") == pytest.approx(2 * width)
    scene.write("f.ttf", MONO)
    game.do(":reload")
    assert game.number("Width()") > 3 * width
    game.do(":seek 0")
    assert game.ask("t.Text.text") == "i"


def test_a_scene_file_holds_text_and_loses_its_mesh_with_it(scene):
    def file(**components):
        return json.dumps({"format": 1, "entities": [{"name": "sign", "components": components}]})

    game = Session(scene, "", files={"main.scene.json": file(Text={"text": "█", "depth": 1})})
    assert game.number("Raycast({0, 0, 5}, {0, 0, -1}).distance") == 4.5
    game.try_lines(':set sign Text.text "出口"', ":save")
    assert "出口" in (scene.folder / "main.scene.json").read_text()
    game.save(file(), "main.scene.json")
    assert game.ask("Find('sign').Mesh") == "nil"


def test_text_that_is_too_long_is_refused_and_leaves_nothing(scene):
    assert scene.run("""
        print(pcall(CreateText, ("é"):rep(1024)))
        print(GetEntityCount(), #CreateText(("x"):rep(2047)).Text.text)
    """).lines[1] == "0\t2047"


def test_too_much_new_text_in_a_frame_is_an_error(scene):
    scene.run("for i = 1, 60 do CreateText(('@&g8'):rep(500) .. i).Text.depth = 0.1 end",
              error="a Text cannot be shown: over the limit of 2000000 new triangles")
