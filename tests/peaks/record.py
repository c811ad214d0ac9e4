#!/usr/bin/python3
"""Plays the peaks demo to its end with a gamepad, and saves that as finish.replay. Run it when the
game, or the physics, has changed.

    tests/peaks/record.py build/orrery
"""
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPLAY = HERE / "finish.replay"
MOST_STEPS = 3000


def play(program: str) -> None:
    with subprocess.Popen([program, "peaks", "--no-render", "--console", "--paused", "--dt", "1/30",
                           "--frames", "0", "--save-replay", REPLAY], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as game:
        def ask(*lines: str) -> list[str]:
            assert game.stdin and game.stdout
            print(*lines, sep="\n", file=game.stdin, flush=True)
            return game.stdout.readline().split()

        pilot = " ".join((HERE / "pilot.lua").read_text().splitlines()[2:])
        ask(pilot, ":step 20", ":pad a 1", ":step 2", ":pad a 0", ":step 2", "0")
        for _ in range(MOST_STEPS):
            state, x, y, jump = ask("require('game').state, Pilot()")
            if state == "won":
                ask(":pad leftx 0", ":pad lefty 0", ":step 60", "0")
                return
            ask(f":pad leftx {float(x):.2f}", f":pad lefty {float(y):.2f}", f":pad a {jump}",
                ":step 2", "0")
        sys.exit(f"stuck: {ask('Find([[hero]]):GetParent(), Find([[hero]]):GetPosition()')}")


if __name__ == "__main__":
    play(sys.argv[1])
    # It keeps the input alone, so that an edit which leaves the game the same needs no new one.
    lines = REPLAY.read_text().splitlines(keepends=True)
    REPLAY.write_text("".join(line for line in lines if not line.startswith(("lua ", "file "))))
