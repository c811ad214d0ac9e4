#!/usr/bin/python3
"""Renders the README's picture, and its animation of a live edit, into docs/images.

    assets/tools/make_readme_pictures.py build/orrery

The animation is one run of a copy of the orrery demo, whose script is really saved and reloaded.
Only the text beside the picture is drawn here.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

IMAGES = Path(__file__).resolve().parents[2] / "docs/images"
EDITS = [("METAL", '"#dfe3e8"'), ("ENAMEL", '"#4a0d14"'), ("SUNLIGHT", '"#6fb4ff"'),
         ("SPEED", "70")]
RATE, HOLD, PANEL, PICTURE = 10, 9, 290, (560, 350)  # HOLD is in frames, the others in pixels.
GROUND, ROW, DIM, TEXT, BRASS, GREEN = ("#101219", "#1f2432", "#7d8597", "#f4f1ea", "#ffc45c",
                                        "#7ddf9b")


def draw_panel(values: dict[str, str], editing: str, is_saved: bool) -> Image.Image:
    font = ImageFont.truetype("DejaVuSansMono.ttf", 15)
    panel = Image.new("RGB", (PANEL + PICTURE[0], PICTURE[1]), GROUND)
    pen = ImageDraw.Draw(panel)
    pen.text((20, 20), "main.lua" + ("" if is_saved else " \N{BLACK CIRCLE}"), DIM, font)
    for row, (name, value) in enumerate(values.items()):
        x, y = 20, 115 + 30 * row
        if name == editing:
            pen.rectangle((0, y - 6, PANEL - 1, y + 23), ROW)
        for words, colour in ("local ", DIM), (f"{name} = ", TEXT), (value, BRASS):
            pen.text((x, y), words, colour, font)
            x += round(font.getlength(words))
        if name == editing:
            pen.rectangle((x + 1, y, x + 2, y + 17), TEXT)
    if editing and is_saved:
        pen.text((20, PICTURE[1] - 38), "\N{CHECK MARK} saved", GREEN, font)
    return panel


def perform(program: str, folder: Path) -> list[Image.Image]:
    """Records the run in `folder`/film, and returns the text beside each of its frames."""
    script = folder / "main.lua"
    values = dict(re.findall(r"(?m)^local ([A-Z]+) = ([^\s{]+)", script.read_text()))
    panels: list[Image.Image] = []
    with subprocess.Popen(
            [program, folder, "--headless", "--console", "--paused", "--record", folder / "film",
             "--dt", f"1/{RATE}", "--size", "{}x{}".format(*PICTURE)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as run:

        def play(frames: int, editing: str, is_saved: bool) -> None:
            assert run.stdin and run.stdout
            run.stdin.write(f":reload\n:step {frames}\nprint()\n")
            run.stdout.readline()
            panels.extend([draw_panel(values, editing, is_saved)] * frames)

        play(HOLD, "", True)
        for name, value in EDITS:
            for typed in [*range(0, len(value), 2), len(value)]:
                values[name] = value[:typed]
                play(1, name, False)
            script.write_text(re.sub(rf"(?m)^(local {name} = )\S+", rf"\g<1>{value}",
                                     script.read_text()))
            play(HOLD, name, True)
        play(HOLD, "", True)
    return panels


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([program, "new", folder, "--from", "orrery"], check=True)
        subprocess.run([program, folder, "--record", folder, "--from", "60", "--frames", "60",
                        "--size", "2560x1280"], check=True)
        with Image.open(folder / "000060.png") as still:
            still.convert("RGB").reduce(2).save(IMAGES / "orrery.jpg", quality=90, subsampling=0)
        for number, panel in enumerate(perform(program, folder), 1):
            path = folder / f"film/{number:06}.png"
            with Image.open(path) as frame:
                panel.paste(frame, (PANEL, 0))
            panel.save(path)
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-framerate", str(RATE), "-i",
                        folder / "film/%06d.png", "-vf",
                        "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4",
                        IMAGES / "live-edit.gif"], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
