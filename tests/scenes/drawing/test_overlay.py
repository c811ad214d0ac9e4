"""Rectangles, images, colours, and the ui module."""
import numpy as np
import pytest

from console import Session
from scenes.drawing.flat import STAGE, area, draw, ink, overlay

QUARTERS = """CreateTexture(20, 10, function(x, y)
  return x < 10 and 1 or 0, y < 5 and 1 or 0, 1 end)"""


def test_calls_stack_in_the_order_made(scene):
    picture = overlay(scene, f"""
        DrawRect(0, 0, 40, 40, {{color = "red"}})
        DrawImage({QUARTERS}, 10, 0)
        DrawText("█", 20, 0, {{size = 40, color = "lime"}})
        DrawRect(30, 0, 40, 40, {{color = "#0008"}})
    """)
    assert [picture.at(x, 7)[:3] for x in (5, 15, 25, 35)] == [
        (255, 0, 0), (255, 0, 255), (0, 255, 0), (0, 119, 0)]


def test_a_rectangle_covers_its_area(scene):
    assert ink(overlay(scene, "DrawRect(5, 6, 70, 30) DrawRect(150, 6, -9, 30)")) == (5, 6, 75, 36)
    assert area(overlay(scene, "DrawRect(5, 5, 80, 80, {radius = 99})")) == pytest.approx(
        np.pi * 40 ** 2, rel=0.01)


@pytest.mark.parametrize("style, whole, red", [
    ("", (50, 40, 70, 50), (50, 40, 60, 50)),
    ("width = 40", (50, 40, 90, 60), (50, 40, 70, 60)),
    ("height = 5", (50, 40, 60, 45), (50, 40, 55, 45)),
    ("width = -20", (50, 40, 70, 50), (60, 40, 70, 50)),
    ("width = 40, height = 20, rotation = 90", (60, 30, 80, 70), (60, 50, 80, 70)),
])
def test_an_image_is_placed_sized_and_turned(scene, style, whole, red):
    picture = overlay(scene, f"DrawImage({QUARTERS}, 50, 40, {{ {style} }})")
    assert ink(picture, 2) == whole and ink(picture) == pytest.approx(red, abs=1)


def test_an_image_keeps_its_colours_and_outlasts_a_sweep(scene):
    picture = overlay(scene, """
        DrawImage(CreateTexture(4, 4, function() return "#2080c0" end), 0, 0)
        DrawImage(CreateTexture(4, 4, function() return "#ffffff80" end), 4, 0, {color = "red"})
        for i = 1, 400 do CreateTexture(1, 1, function() return i / 400, i % 7 / 7, 0 end) end
    """)
    assert picture.at(1, 1) == (32, 128, 192, 255)
    assert picture.at(5, 1) == pytest.approx((128, 0, 0, 255), abs=1)


@pytest.mark.parametrize("camera", ["", "local c = CreateCamera() c:SetPosition(3, 4, 5) "
                                    "c:LookAt(0, 1, 0)", STAGE])
def test_world_to_screen_finds_a_point_where_it_is_drawn(scene, camera):
    picture = scene.render(camera + """
        Environment.background = "black"
        CreatePoints{ positions = {-2, 0, 0, 1, 1.5, 0.5}, colors = {"black", "red"}, size = 5 }
        print(WorldToScreen(1, 1.5, 0.5))
        function Update() print(WorldToScreen(1, 1.5, 0.5)) assert(not WorldToScreen(90, 90,
          150)) end
    """, size=(200, 120))
    left, top, right, bottom = ink(picture)
    assert picture.numbers == [pytest.approx([(left + right) / 2, (top + bottom) / 2], abs=0.8)] * 2


def test_colours_are_written_as_in_css(scene):
    assert scene.run("""
        for short, long in pairs { ["#f80"] = "#ff8800", ["#F808"] = "#ff880088", red = "#ff0000",
            RebeccaPurple = "#663399", yellowgreen = "#9acd32", transparent = "#00000000" } do
          assert(Color(short) == Color(long), short)
        end
        print(Find("x").Material.color == Color("#fa8072"), CreateCube():AttachScript("s").team)
    """, files={"s.lua": "Properties = { team = 'red' }", "main.scene.json": """{"format": 1,
        "entities": [{"name": "x", "components": {"Material": {"color": "salmon"}}}]}"""}
                     ).lines == ["true\tred"]
    scene.run("Color('ornage')", error="did you mean 'orange'")
    scene.run("Color('#ff880')", error="expected a colour")


@pytest.mark.parametrize("slip", ["model.Material.roughness = 1", "model.Mesh.visible = false",
                                  "local look = model.Material\nlook.roughness = 1"])
def test_a_models_root_says_where_its_meshes_are(scene, slip):
    scene.run("local model = CreateModel('models/arm.gltf')\n" + slip,
              error="a model's root has none.*SetColor")


def test_what_is_added_brightens_in_any_order_and_casts_no_shadow(scene):
    picture = draw(scene, """
        for z, color in ipairs { "#f00", {0, 1, 0, 0.5}, "#000" } do
          local glow = Flat(CreateCube(), color)
          glow:SetTransform({0, 0, z}, {0, 0, 0}, 4)
          glow.Material.alphaMode = "add"
        end
        Environment.background = "#00f"
    """)
    assert picture.centre == pytest.approx((255, 188, 255, 255), abs=1)


MENU = """
    local ui = require("ui")
    level, isOn, name = 0.5, false, "Zoë"
    CreateCube():SetScale(99)
    function OnClick() print("through") end
    function Update()
      if ui.button("Play", 10, 10, 100, 40) then print("play") end
      level = ui.slider(level, 0, 10, 10, 60, 126, 40)
      isOn = ui.checkbox("Music", isOn, 10, 110, 100, 40)
      local isEntered
      name, isEntered = ui.textbox(name, 10, 160, 200, 40)
      if isEntered then print(name) end
    end
"""


@pytest.fixture
def menu(scene):
    game = Session(scene, MENU)
    game.step(1)
    game.keys = lambda *names: game.do(*[line for name in names for line in (
        f":key {name} down", ":step", f":key {name} up", ":step")])
    return game


def test_a_button_fires_when_it_is_released_over_where_it_was_pressed(menu):
    assert menu.do(":mouse 50 30", ":step", ":button left down", ":step 3") == []
    assert menu.do(":button left up", ":step") == ["play"]
    assert menu.step(3) == []
    assert menu.do(":button left down", ":button left up", ":step 2") == ["play"]
    assert menu.do(":button left down", ":step", ":mouse 300 30", ":button left up", ":step") == []
    assert menu.do(":button left down", ":step", ":mouse 50 30", ":button left up", ":step") == []
    assert menu.do(":mouse 640 360", ":step 2", ":button left down", ":step", ":button left up",
                   ":step") == ["through"]


def test_the_mouse_drags_a_slider_and_ticks_a_box(menu):
    menu.do(":mouse 48 80", ":button left down", ":step")
    assert menu.number("level") == 2.5
    menu.do(":mouse 900 400", ":step", ":button left up", ":step", ":mouse 48 130", ":step")
    assert menu.ask("level, isOn") == "10 false"
    menu.do(":button left down", ":step", ":button left up", ":step 2")
    assert menu.ask("isOn") == "true"
    menu.do(":seek 2")
    assert menu.ask("level, isOn") == "2.5 false"


def test_keys_and_a_gamepad_reach_every_control(menu):
    assert menu.keys("enter") == []
    assert menu.keys("tab", "enter") == ["play"]
    menu.keys("down", "right", "right", "left", "tab", "space", "tab", "left", "backspace")
    assert menu.ask("level, isOn") == "1.0 true"
    menu.do(":type 日本", ":step")
    assert menu.keys("home", "delete", "enter") == ["日本ë"]
    assert menu.do(":pad dpdown 1", ":step", ":pad dpdown 0", ":pad a 1", ":step", ":pad a 0",
                   ":step") == ["play"]


def test_a_button_with_autofocus_starts_out_chosen(scene):
    session = Session(scene, """
        local ui = require("ui")
        function Update()
          for i = 1, 3 do
            if ui.button(i, 10, 50 * i, 100, 40, { autofocus = i == 2 }) then print(i) end
          end
        end""")
    tap = ":key {0} down\n:step\n:key {0} up\n:step 2".format
    assert session.do(":step", tap("enter"), tap("down"), tap("space")) == ["2", "3"]


def test_controls_can_be_restyled_and_name_a_wrong_argument(scene):
    picture = overlay(scene, """
        local ui = require("ui")
        ui.style.color = "red"
        ui.button("", 10, 10, 80, 40)
        ui.button("", 100, 10, 80, 40, { color = "blue" })
    """)
    assert (picture.at(50, 30), picture.at(140, 30)) == ((255, 0, 0, 255), (0, 0, 255, 255))
    scene.run("--\nrequire('ui').button('Play', 1, 2)",
              error=r"main.lua:2: ui.button\(text, x, y, width, height\): width: expected a number")


def test_only_the_top_control_is_clicked_and_focus_stays_behind_on_its_screen(scene):
    session = Session(scene, """
        local ui, screen = require("ui"), 1
        function Update()
          for i, label in ipairs(screen == 1 and { "Options", "Play" } or { "Erase", "Back" }) do
            if ui.button(label, 10, 10 * i, 100, 40) then
              print(label)
              if label == "Options" then screen = 2 end
            end
          end
        end
    """)
    assert session.do(":mouse 50 30", ":step", ":button left down", ":button left up",
                      ":step 2") == ["Play"]
    tap = ":key {0} down\n:step\n:key {0} up\n:step 2".format
    assert session.do(tap("tab"), tap("enter"), tap("enter")) == ["Options"]
    scene.run("require('ui').button('Play', 1, 2, 3, 4, { colour = 'red' })",
              error="main.lua:1: ui.button: a style has no field 'colour'")


def test_a_selector_asks_for_an_emoji_in_colour(scene):
    plain, chosen = (overlay(scene, f"DrawText('❤{selector}', 10, 10, {{ size = 60 }})").pixels
                     for selector in ("", "\ufe0f"))
    assert (plain[..., 0] - plain[..., 2]).max() < 20 < 100 < (chosen[..., 0] - chosen[...,
                                                                                       2]).max()


def test_a_heap_of_marks_is_shaped_in_short_runs(scene):
    assert scene.run("print(MeasureText('a' .. ('\\u{301}'):rep(200000)) > 0)",
                     args=("--time-limit", 20000)).lines == ["true"]
