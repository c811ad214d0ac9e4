"""Occlusion in a window, where it builds up from frame to frame."""
from scenes.picture.test_picture_places import ROOM
from ui.desktop import Window


def test_a_window_follows_a_door_and_settles_on_the_saved_picture(scene, desktop):
    lua = ROOM + 'function OnKey() door:SetPosition(3.1, 1.5, 2) end'
    saved = scene.render(lua + " OnKey()", size=(320, 240), msaa=4).pixels[..., :3]
    window = Window(desktop, scene.start(lua, args=["--size", "320x240"]))
    window.wait_until(lambda: window.pixels()[..., :3].max() == 0, "the sealed room is black")
    window.at(100, 100, "key", "e")
    window.wait_until(lambda: abs(window.pixels()[..., :3] - saved).mean() < 1.5, "it has settled")
