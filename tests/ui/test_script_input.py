"""What scripts learn of the keys and the mouse in a real window."""
import pytest

from ui.desktop import CAPS_LOCK, LEFT_ALT, LEFT_CTRL, LEFT_SUPER, X, Window

LEFT, MIDDLE, RIGHT = 1, 2, 3

# The ball is in the middle of the picture, and the sky at its corners.
SCENE = """
    local camera, parent = CreateCamera("camera"), CreateEntity("parent")
    local ball = CreateSphere("ball")
    camera:SetPosition(0, 0, 3)
    ball:SetParent(parent)
    for _, entity in ipairs{camera, parent, ball} do entity:AttachScript("ear.lua") end
    function OnKey(key, isDown) print("key", key, isDown) end
    function OnClick(hit, button)
      print("click", hit.entity:GetName(), button, hit.normal.z > 0.9)
    end
    function Update() if GetFrame() == 1 then print("ready") end end
"""
EAR = """
    function OnClick(self, hit, button) print("heard by", self.entity:GetName()) end
    function OnKey(self, key, isDown)
      if key == "x" and isDown then print("x at", self.entity:GetName()) end
    end
"""


@pytest.fixture
def play(scene, desktop):
    def start(more=""):
        window = Window(desktop, scene.start(SCENE + more, files={"ear.lua": EAR},
                                             args=["--size", "160x120", "--msaa", 0]))
        window.live.wait_for("ready")
        return window

    return start


def heard(window):
    """All that was printed, up to a last tap of z."""
    window.at(5, 5, "key", "z")
    window.live.wait_for("key\tz\tfalse")
    lines = [line.replace("\t", " ") for line in window.live.stdout.lines]
    return lines[1:lines.index("key z true")]


def test_the_briefest_tap_is_down_and_then_up_for_every_script(play):
    window = play("function LateUpdate() if WasKeyPressed('x') then print('pressed') end end\n")
    window.at(5, 5, "key", "--delay", 0, "x")
    window.live.wait_for("pressed")
    lines = heard(window)
    assert lines[:4] == ["key x true", "x at camera", "x at parent", "x at ball"]
    assert sorted(lines[4:]) == ["key x false", "pressed"]


def test_held_keys_and_buttons_and_the_mouse_can_be_asked_for(play):
    window = play("function LateUpdate() print(IsKeyDown('left'), IsMouseDown('right'), "
                  "Raycast(GetMouseRay()) ~= nil, GetMouse()) end\n")
    window.at(70, 50, "keydown", "Left", "mousedown", RIGHT)
    window.live.wait_for("^true\ttrue\ttrue\t70.0\t50.0$")
    window.at(10, 110, "keyup", "Left", "mouseup", RIGHT)
    window.live.wait_for("^false\tfalse\tfalse\t10.0\t110.0$")


@pytest.mark.parametrize("button, name", [(LEFT, "left"), (MIDDLE, "middle"), (RIGHT, "right")])
def test_a_click_goes_to_the_scene_the_entity_and_its_ancestors(play, button, name):
    window = play()
    window.at(80, 60, "click", button)
    window.live.wait_for("heard by\tparent")
    assert heard(window) == [f"click ball {name} true", "heard by ball", "heard by parent"]


def test_a_click_on_the_sky_and_a_drag_are_no_clicks(play):
    window = play()
    window.at(5, 5, "click", LEFT, "key", "a")
    window.live.wait_for("key\ta\tfalse")
    window.drag(LEFT, (72, 60), (16, 0))
    assert heard(window) == ["key a true", "key a false"]


def test_the_fly_camera_turns_with_a_drag_and_flies_the_way_that_it_faces(play):
    window = play("""
    camera:AttachScript("fly_camera.lua", {sensitivity = 1})
    function LateUpdate()
      local at = camera:GetPosition()
      print(IsMouseDown("right"), camera:GetRotation().y, at.x > 1 and math.abs(at.z - 3) < 0.01)
    end
    """)
    window.at(10, 10, "mousedown", RIGHT)
    window.live.wait_for("^true")
    window.at(100, 10)
    window.live.wait_for("^true\t-90.0")
    window.at(100, 10, "mouseup", RIGHT, "keydown", "w")
    window.live.wait_for("^false\t-90.0\ttrue")


HELD = """
    function LateUpdate()
      local held = {}
      for _, key in ipairs{"shift", "ctrl", "alt", "escape", "x"} do
        if IsKeyDown(key) then held[#held + 1] = key end
      end
      print("held:" .. table.concat(held, "+"))
    end
"""


@pytest.mark.parametrize("option, keycode, held", [
    ("ctrl:nocaps", CAPS_LOCK, ["ctrl"]), ("ctrl:swapcaps", LEFT_CTRL, []),
    ("ctrl:swap_lalt_lctl", LEFT_ALT, ["ctrl"]), ("ctrl:swap_lalt_lctl", LEFT_CTRL, ["alt"]),
    ("altwin:swap_alt_win", LEFT_SUPER, ["alt"]), ("caps:escape", CAPS_LOCK, ["escape"])])
def test_a_remapped_key_is_what_the_keymap_makes_it(play, desktop, option, keycode, held):
    desktop.remap_keys(option)
    window = play(HELD)
    window.at(5, 5, "keydown", keycode)
    window.live.wait_for(f"^held:{''.join(held)}$")
    window.at(5, 5, "keydown", X)
    assert window.live.wait_for("^held:(.*x)$")[1].split("+") == [*held, "x"]
    window.at(5, 5, "keyup", keycode)
    window.live.wait_for("^held:x$")


@pytest.mark.parametrize("mask, name", [(1, "shift"), (4, "ctrl"), (8, "alt")])
def test_a_sticky_modifier_is_held_with_a_key_or_a_button_and_no_longer(play, desktop, mask, name):
    window = play(HELD)
    desktop.lock_modifiers(mask)
    window.at(5, 5, "keydown", X)
    window.live.wait_for(rf"^held:{name}\+x$")
    window.at(5, 5, "keyup", X)
    window.live.wait_for("^held:$")
    window.at(5, 5, "mousedown", LEFT)
    window.live.wait_for(f"^held:{name}$")
    window.at(5, 5, "mouseup", LEFT)
    window.live.wait_for("^held:$")


def test_a_key_that_is_tapped_while_paused_reaches_the_next_frame(play):
    window = play("function OnText(text) print('typed', text) end")
    window.at(20, 20, "key", "F5", "sleep", 0.3, "key", "q", "sleep", 0.3, "key", "F7")
    for line in ("key\tq\ttrue", "key\tq\tfalse", "typed\tq"):
        window.live.wait_for(line)


@pytest.mark.parametrize("when", ["WasKeyPressed('l')", "GetFrame() > 1"])
def test_a_locked_mouse_has_no_edge_and_escape_frees_it(play, when):
    window = play(f"""turned = 0
        function LateUpdate()
          if {when} then Window.mouseLocked = true end
          turned = turned + (GetMouse() == 80 and GetMouseMotion() or 0)
          if WasKeyPressed("p") then print("at", turned, GetMouse()) end
        end""")

    def ask():
        window.desktop.xdotool("key", "p")
        return [float(word) for word in window.live.wait_for(r"^at\t(.*)")[1].split()]

    window.at(20, 20)
    window.command("windowfocus")
    window.desktop.xdotool("key", "l")
    window.wait_until(lambda: ask()[1:] == [80, 60], "it is locked")
    start = ask()[0]
    for _ in range(8):
        window.desktop.xdotool("mousemove_relative", 50, 0)
        ask()
    assert ask() == [start + 400, 80, 60]
    window.desktop.xdotool("key", "Escape")
    # GLFW drops a move to where the pointer was before it was put back, so this makes two.
    window.wait_until(lambda: window.at(31, 41) or window.at(30, 40) or ask()[1:] == [30, 40],
                      "it is free")


def test_a_script_names_its_window_and_fills_the_screen(play):
    window = play("""Window.title = "100%s é\\n"
        function LateUpdate()
          if WasKeyPressed("f") then Window.fullscreen = not Window.fullscreen end
          if GetWindowSize() ~= last then last = GetWindowSize() print("wide", last > 160) end
        end""")
    window.wait_until(lambda: window.title == "100%s é", "it has its title")
    for is_wide in ("true", "false"):
        window.at(20, 20, "key", "f")
        window.live.wait_for(f"wide\t{is_wide}")
