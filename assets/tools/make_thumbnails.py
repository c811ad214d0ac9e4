#!/usr/bin/python3
"""Renders the pictures of the gallery's cards into demos/thumbnails.

    assets/tools/make_thumbnails.py build/orrery [DEMO...]
"""
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

DEMOS = Path(__file__).resolve().parents[2] / "demos"
FRAME = 60
FLAGSHIP = "orrery"  # Its card is twice the size of the others.


def make_thumbnail(program: str, demo: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, DEMOS / demo, "--record", folder, "--from", str(FRAME),
                        "--frames", str(FRAME)], check=True)
        with Image.open(f"{folder}/{FRAME:06}.png") as picture:
            size = (960, 540) if demo == FLAGSHIP else (480, 270)
            small = picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    small.save(DEMOS / "thumbnails" / f"{demo}.jpg", quality=88, subsampling=0, optimize=True)


if __name__ == "__main__":
    for name in sys.argv[2:] or sorted(path.parent.name for path in DEMOS.glob("*/main.lua")):
        make_thumbnail(sys.argv[1], name)
