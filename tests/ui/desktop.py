"""A private X display with no window manager, and a user's hands and eyes on it."""
import ctypes
import os
import subprocess
import time

import numpy as np
from PIL import ImageGrab

from harness import DEADLINE_S

# X keycodes, which name a key by its place, whatever the keymap makes of it.
LEFT_CTRL, X, LEFT_ALT, CAPS_LOCK, LEFT_SUPER = 37, 53, 64, 66, 133


def wait_until(condition, what):
    """Polls until the condition gives something other than None or False, and returns that."""
    deadline = time.monotonic() + DEADLINE_S
    while (result := condition()) is None or result is False:
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return result


class ClientMessage(ctypes.Structure):
    """Xlib's XClientMessageEvent, padded to the size of an XEvent."""
    _fields_ = [("type", ctypes.c_int), ("serial", ctypes.c_ulong), ("send_event", ctypes.c_int),
                ("display", ctypes.c_void_p), ("window", ctypes.c_ulong),
                ("message_type", ctypes.c_ulong), ("format", ctypes.c_int),
                ("data", ctypes.c_long * 24)]


class Selection(ctypes.Structure):
    """Xlib's XSelectionRequestEvent or XSelectionEvent, which differ in their `ids`."""
    _fields_ = [*ClientMessage._fields_[:4], ("ids", ctypes.c_ulong * 24)]


class Desktop:
    def __init__(self, *options):
        read, write = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(write), "-screen", "0", "800x600x24", "-nolisten", "tcp",
             "-noreset", *options], pass_fds=[write], stderr=subprocess.DEVNULL)
        os.close(write)
        with open(read) as pipe:
            number = pipe.readline().strip()  # Written once the server is ready.
        assert number, "Xvfb did not start"
        self.name = f":{number}"

    def close(self):
        self.server.terminate()
        self.server.wait(DEADLINE_S)

    def xdotool(self, *args, check=True):
        return subprocess.run(["xdotool", *map(str, args)], check=check, text=True,
                              env={**os.environ, "DISPLAY": self.name}, capture_output=True,
                              timeout=DEADLINE_S).stdout

    def call_xlib(self, action):
        """Calls action(xlib, display) on a connection of its own."""
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.name.encode()))
        assert display
        action(xlib, display)
        xlib.XCloseDisplay(display)

    def remap_keys(self, xkb_option):
        self.xdotool("key", X)  # The first key from xdotool brings its own keymap.
        subprocess.run(["setxkbmap", "-display", self.name, "-option", xkb_option], check=True,
                       timeout=DEADLINE_S)

    def lock_modifiers(self, mask):
        """Turns modifiers on with no key held, as the sticky keys of a desktop do."""
        core_keyboard = 0x100
        self.call_xlib(lambda xlib, display: xlib.XkbLockModifiers(
            display, core_keyboard, mask, mask))

    def set_dpi(self, dpi):
        """Sets the resource by which desktops announce their scale."""
        text = f"Xft.dpi:\t{dpi}\n".encode()
        resource_manager, string, replace = 23, 31, 0
        self.call_xlib(lambda xlib, display: xlib.XChangeProperty(
            display, xlib.XDefaultRootWindow(display), resource_manager, string, 8, replace, text,
            len(text)))


class Window:
    """The window of `live`, a running program."""

    def __init__(self, desktop, live):
        self.desktop = desktop
        self.live = live
        self.id = self.wait_until(self._find, "the window opens")

    def _find(self):
        found = self.desktop.xdotool("search", "--onlyvisible", "--class", "Orrery", check=False)
        return int(found) if found else None

    def wait_until(self, condition, what):
        def while_running():
            assert self.live.process.poll() is None, self.live.stop().stderr
            return condition()

        return wait_until(while_running, what)

    def pixels(self):
        """What the window shows, as [y, x, RGB]."""
        lines = self.desktop.xdotool("getwindowgeometry", "--shell", self.id).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        x, y = place["X"], place["Y"]
        screen = np.asarray(ImageGrab.grab(xdisplay=self.desktop.name)).astype(np.int32)
        return screen[y:y + place["HEIGHT"], x:x + place["WIDTH"]]

    def wait_to_show(self, condition, what):
        """Returns the first picture that meets the condition and is not caught half drawn."""
        def look():
            pixels = self.pixels()
            return pixels if condition(pixels) and np.array_equal(pixels, self.pixels()) else None

        return self.wait_until(look, f"the window shows {what}")

    def command(self, name, *args):
        self.desktop.xdotool(name, self.id, *args)

    def at(self, x, y, *then):
        """Moves the mouse there, then runs further xdotool commands."""
        self.desktop.xdotool("mousemove", "--window", self.id, x, y, *then)

    def drag(self, button, start, by):
        self.at(*start, "mousedown", button, "mousemove_relative", "--", *by, "mouseup", button)

    def ask_to_close(self):
        """Does what a window manager's close button does."""
        self.desktop.call_xlib(lambda xlib, display: self._tell(
            xlib, display, b"WM_PROTOCOLS", xlib.XInternAtom(display, b"WM_DELETE_WINDOW", 0)))

    def drop(self, *paths):
        """Does what a file manager does when files are dragged here: the XDND protocol."""
        text = "".join(f"{path.as_uri()}\r\n" for path in paths).encode()

        def drag(xlib, display):
            selection, uris, copy = (xlib.XInternAtom(display, name, 0) for name in (
                b"XdndSelection", b"text/uri-list", b"XdndActionCopy"))
            source = xlib.XCreateSimpleWindow(display, xlib.XDefaultRootWindow(display), 0, 0, 1, 1,
                                              0, ctypes.c_ulong(0), ctypes.c_ulong(0))
            xlib.XSetSelectionOwner(display, selection, source, 0)
            self._tell(xlib, display, b"XdndEnter", source, 5 << 24, uris)
            self._tell(xlib, display, b"XdndPosition", source, 0, 10 << 16 | 10, 0, copy)
            self._tell(xlib, display, b"XdndDrop", source)
            request = Selection()
            self.wait_until(lambda: bool(xlib.XCheckTypedEvent(display, 30, ctypes.byref(request))),
                            "the window asks what was dropped")
            _, asker, _, target, place, when = request.ids[:6]
            xlib.XChangeProperty(display, asker, place, target, 8, 0, text, len(text))
            answer = Selection(type=31, ids=(asker, selection, target, place, when))
            xlib.XSendEvent(display, asker, 0, ctypes.c_long(0), ctypes.byref(answer))
            for name in ("XdndStatus", "XdndFinished"):  # It must find us there to say these.
                self.wait_until(
                    lambda: bool(xlib.XCheckTypedEvent(display, 33, ctypes.byref(request))), name)

        self.desktop.call_xlib(drag)

    def _tell(self, xlib, display, message, *data):
        event = ClientMessage(type=33, window=self.id, format=32, data=data,
                              message_type=xlib.XInternAtom(display, message, 0))
        xlib.XSendEvent(display, ctypes.c_ulong(self.id), 0, ctypes.c_long(0), ctypes.byref(event))

    @property
    def title(self):
        return self.desktop.xdotool("getwindowname", self.id).strip()
