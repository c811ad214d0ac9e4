#!/usr/bin/python3
"""Writes demos/peaks/music.ogg: eight bars of plucked strings, as a seamless loop. Needs ffmpeg."""
import subprocess
from pathlib import Path

import numpy as np

RATE = 32000
EIGHTH = RATE // 4  # Samples, at 120 beats a minute.
# Semitones above middle C, an eighth each. None lets the last note ring.
TUNE = [7, None, 9, 12, None, 9, 7, None, 4, None, 7, 9, None, None, None, None,
        9, None, 12, 14, None, 12, 9, None, 7, None, 4, 7, None, None, None, None,
        16, None, 14, 12, None, 14, 16, None, 12, None, 9, 12, None, None, 9, 7,
        9, None, 7, 4, None, 2, 4, None, 2, None, 4, 0, None, None, None, None]
CHORDS = [(0, 7, 16), (-3, 4, 12), (-7, 0, 9), (-5, 2, 11), (0, 7, 16), (-3, 4, 12), (-7, 0, 9),
          (0, 7, 16)]


def pluck(mix: np.ndarray, eighth: int, semitones: int, volume: float, pan: float) -> None:
    """Higher partials die sooner. What rings past the end goes round to the start."""
    time = np.arange(2 * RATE) / RATE
    pitch = 261.63 * 2 ** (semitones / 12)
    wave = sum(np.sin(2 * np.pi * pitch * n * time) * np.exp(-time * (2 + 2.5 * n)) / n ** 1.5
               for n in range(1, 7)) * np.minimum(time / 0.004, 1) * volume
    places = (eighth * EIGHTH + np.arange(len(time))) % len(mix)
    mix[places] += np.outer(wave, [1 - pan, 1 + pan])


def compose() -> np.ndarray:
    mix = np.zeros((len(TUNE) * EIGHTH, 2))
    for eighth, note in enumerate(TUNE):
        chord = CHORDS[eighth // 8]
        pluck(mix, eighth, chord[(0, 1, 2, 1)[eighth % 4]] - 12, 0.14, -0.4)
        if eighth % 4 == 0:
            pluck(mix, eighth, chord[0] - 24, 0.25, 0)
        if note is not None:
            pluck(mix, eighth, note, 0.26, 0.2)
            pluck(mix, eighth + 3, note, 0.05, -0.6)  # An echo.
    return mix * 0.7 / np.abs(mix).max()


if __name__ == "__main__":
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "f32le", "-ar", str(RATE), "-ac", "2",
                    "-i",
                    "-", "-q:a", "2", "-bitexact",
                    str(Path(__file__).resolve().parents[2] / "demos/peaks/music.ogg")],
                   input=compose().astype("<f4").tobytes(), check=True)
