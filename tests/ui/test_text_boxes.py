"""The editor's text boxes, whose keys and clipboard differ most between versions of Dear ImGui."""
import signal

import pytest

from ui.desktop import CAPS_LOCK
from ui.test_editor import CONSOLE, INTENSITY_Y, LEFT, VALUE_X, Editor, level  # noqa: F401


@pytest.fixture
def editor(scene, desktop, level):  # noqa: F811
    return Editor(scene, desktop)


def test_text_is_cut_and_pasted_between_two_programs(scene, desktop, editor):
    editor.click(*CONSOLE)
    editor.type("word = 'pasted' .. 6 * 7", "ctrl+a", "ctrl+x")
    editor.type("word = word or 'cut'", "Return")
    assert editor.then("word") == "cut"
    editor.window.command("windowunmap")

    other = Editor(scene, desktop)
    other.click(*CONSOLE)
    other.keys("ctrl+v", "Return")
    assert other.then("word") == "pasted42"
    other.type("word = word .. '!'", "shift+Home", "ctrl+Insert", "Return",
               "shift+Insert", "Return")
    assert other.then("word") == "pasted42!!"


def test_the_keys_that_move_and_undo(editor):
    editor.click(*CONSOLE)
    editor.type("x 1234", "Left", "BackSpace", "Home", "Delete", "n", "Right", "equal", "End", "5",
                "6", "ctrl+z", "ctrl+z", "ctrl+y", "Return")
    assert editor.then("n") == "1245"
    editor.keys("Up", "7", "Return")  # A recalled line is added to, not replaced.
    assert editor.then("n") == "12457"


@pytest.mark.parametrize("keys, intensity",
                         [(["ctrl+v", "Return"], 9), (["Escape", "5", "Return"], 2)])
def test_a_shortcut_works_in_the_frame_in_which_the_box_opens(editor, keys, intensity):
    editor.click(*CONSOLE)
    editor.type("9", "ctrl+a", "ctrl+x")
    editor.click(*LEFT)
    editor.settle()
    editor.live.process.send_signal(signal.SIGSTOP)
    try:
        editor.click(VALUE_X, INTENSITY_Y)
        editor.keys(*keys)
    finally:
        editor.live.process.send_signal(signal.SIGCONT)
    assert editor.intensities() == [intensity, 2]


def test_caps_lock_as_ctrl_copies_pastes_and_saves(scene, desktop, level):  # noqa: F811
    desktop.remap_keys("ctrl:nocaps")
    editor = Editor(scene, desktop)
    editor.click(*LEFT)
    editor.click(VALUE_X, INTENSITY_Y)
    editor.type("3", *(f"{CAPS_LOCK}+{key}" for key in "acvv"), "Return", f"{CAPS_LOCK}+s")
    editor.settle()
    assert editor.saved()["entities"][0]["components"] == {"Light": {"intensity": 33}}
