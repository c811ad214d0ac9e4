"""A private Wayland compositor, which tiles its windows."""
import io
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from harness import DEADLINE_S
from ui.desktop import wait_until

OUTPUT_SIZE = (320, 240)
CONFIG = """
    xwayland disable
    swaybg_command -
    default_border none
    output * mode {}x{}
    input * xkb_options "{}"
"""


class Sway:
    """It has no screen and no keyboard, unless it is a window on `desktop`."""

    def __init__(self, env, desktop=None, xkb_options=""):
        self.desktop = desktop
        self._folder = tempfile.TemporaryDirectory()  # A socket's path must be short.
        folder = Path(self._folder.name)
        (folder / "config").write_text(CONFIG.format(*OUTPUT_SIZE, xkb_options))
        self.env = {**env, "XDG_RUNTIME_DIR": str(folder), "SWAYSOCK": str(folder / "ipc"),
                    "XDG_SESSION_TYPE": "wayland"}
        backend = {"WLR_BACKENDS": "x11", "DISPLAY": desktop.name} if desktop else {
            "WLR_BACKENDS": "headless"}
        self.server = subprocess.Popen(
            ["sway", "--config", folder / "config", "--unsupported-gpu"], stderr=subprocess.DEVNULL,
            env={**self.env, **backend, "WLR_RENDERER": "pixman"})

        def find_display():
            assert self.server.poll() is None, "sway did not start"
            return next(folder.glob("wayland-?"), None) if (folder / "ipc").exists() else None

        self.env["WAYLAND_DISPLAY"] = wait_until(find_display, "sway listens").name

    def close(self):
        self.server.terminate()
        self.server.wait(DEADLINE_S)
        self._folder.cleanup()

    def _output_of(self, *command):
        return subprocess.check_output(command, env=self.env, timeout=DEADLINE_S)

    def command(self, *words):
        return json.loads(self._output_of("swaymsg", "--raw", *words))

    def window(self):
        """Waits for a window, and returns sway's description of it."""
        def windows(node):
            if "pid" in node:
                yield node
            for child in node["nodes"] + node["floating_nodes"]:
                yield from windows(child)

        return wait_until(lambda: next(windows(self.command("-t", "get_tree")), None),
                          "the window opens")

    def pixels(self):
        """What the output shows, as [y, x, RGB]."""
        with Image.open(io.BytesIO(self._output_of("grim", "-t", "ppm", "-"))) as image:
            return np.asarray(image).astype(np.int32)

    def wait_to_show(self, condition, what):
        wait_until(lambda: bool(condition(self.pixels())), f"the output shows {what}")
