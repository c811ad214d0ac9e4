"""What a client shows while it loads, from a server that stops halfway through a file."""
import os
import pty
import select
import subprocess

import mock_end as mock
from harness import DEADLINE_S, PROGRAM
from mock_end import Bits, MockEnd
from network import LOOPBACK, join
from ui.desktop import Window


def send_half(server):
    server.accept()
    server.offer(0, b"a", b"", size=60000)
    server.send(Bits(mock.OFFER_END).text(b""))
    server.wait_for(mock.RECEIVED)
    server.send(Bits(mock.CHUNK).text(bytes(30000)))


def test_a_window_shows_a_bar_that_is_half_full(scene, desktop):
    def is_half_full(pixels):
        row = pixels[154]
        filled, empty = (row[:, 0] > 200).sum(), (abs(row[:, 0] - 51) < 5).sum()
        return filled > 100 and abs(filled - empty) < 6

    with MockEnd() as server:
        client = join(scene, server, args=("--size", "400x300"), wait=False)
        send_half(server)
        Window(desktop, client).wait_to_show(is_half_full, "half a bar")
        scene.kill(client)


def test_a_terminal_shows_a_bar_that_is_half_full(scene):
    screen, terminal = pty.openpty()
    with MockEnd() as server, subprocess.Popen(
            [PROGRAM, "join", f"{LOOPBACK}:{server.port}", "--no-render"], env=scene.env,
            stderr=terminal) as client:
        try:
            send_half(server)
            shown = b""
            while b"\r[" + b"#" * 15 + b" " * 15 + b"] Datablocks: 30 of 60 kB" not in shown:
                assert select.select([screen], [], [], DEADLINE_S)[0]
                assert client.poll() is None, shown
                shown += os.read(screen, 4096)
        finally:
            client.kill()
            os.close(screen)
            os.close(terminal)
    assert b"\n" not in shown
