"""Servers and clients as real processes, and a bad network to put between them. All on loopback."""
import heapq
import itertools
import random
import selectors
import socket
import threading
import time

from harness import DEADLINE_S, PROGRAM, Live

LOOPBACK = "127.0.0.1"
HEADER_BYTES = 20 + 8  # IP and UDP.


class Relay:
    """Passes datagrams between any number of clients and one server. Join it at `port`.

    Each way, it loses and duplicates those shares of them, and holds each for `delay` seconds, give
    or take `jitter`, which reorders them. These four may be changed while it runs. `up` (to the
    server) and `down` list the time and contents of every datagram that it was handed.
    `tamper(data, is_up)` may return other bytes to pass on, or None to drop them.
    """

    def __init__(self, server_port, *, loss=0.0, delay=0.0, jitter=0.0, duplicates=0.0, seed=1,
                 tamper=None):
        self.loss, self.delay, self.jitter, self.duplicates = loss, delay, jitter, duplicates
        self.tamper = tamper
        self.up, self.down = [], []
        self._server = (LOOPBACK, server_port)
        self._random = random.Random(seed)
        self._selector = selectors.DefaultSelector()
        self._front = self._open(None)
        self._backs = {}  # By a client's address: the socket that stands for it.
        self._held, self._order = [], itertools.count()
        self._is_open = True
        self.port = self._front.getsockname()[1]
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._is_open = False
        self._thread.join()
        for opened in [self._front, *self._backs.values(), self._selector]:
            opened.close()

    @staticmethod
    def bytes_in(datagrams, start=0.0, end=float("inf")):
        """Of `up` or `down`, headers included, between two readings of time.monotonic."""
        return sum(len(data) + HEADER_BYTES for at, data in list(datagrams) if start <= at < end)

    def _open(self, client):
        opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        opened.bind((LOOPBACK, 0))
        self._selector.register(opened, selectors.EVENT_READ, client)
        return opened

    def _take(self, source, client):
        data, sender = source.recvfrom(65536)
        now, is_up = time.monotonic(), client is None
        if not is_up and sender != self._server:
            return  # Another test's server, still calling to whoever had this port before.
        if is_up and sender not in self._backs:
            self._backs[sender] = self._open(sender)
        way = (self._backs[sender], self._server) if is_up else (self._front, client)
        (self.up if is_up else self.down).append((now, data))
        if self.tamper:
            data = self.tamper(data, is_up)
        if data is None or self._random.random() < self.loss:
            return
        for _ in range(1 + (self._random.random() < self.duplicates)):
            due = now + self.delay + self._random.uniform(-self.jitter, self.jitter)
            heapq.heappush(self._held, (due, next(self._order), data, *way))

    def _run(self):
        while self._is_open:
            wait = min(self._held[0][0] - time.monotonic(), 0.02) if self._held else 0.02
            for key, _ in self._selector.select(max(wait, 0)):
                self._take(key.fileobj, key.data)
            while self._held and self._held[0][0] <= time.monotonic():
                _, _, data, through, to = heapq.heappop(self._held)
                through.sendto(data, to)


class End(Live):
    """A server or a client. Calling it types lines at its console, and returns all that it has
    printed since the last call."""

    def __init__(self, scene, args, folder):
        super().__init__([PROGRAM, *map(str, args)], folder, scene.env)
        scene.adopt(self)
        self.port = None  # A server's.

    def __call__(self, *lines):
        return self.converse(*lines)

    def value(self, expression):
        """What the expression prints, whatever else is being printed."""
        found = [line for line in self(f"'value', {expression}") if line.startswith("value")]
        assert found, "\n".join(self.stderr.lines[-10:])
        return found[-1].removeprefix("value").removeprefix("\t")

    def until(self, expression, expected="true"):
        """Asks until the expression prints as `expected`."""
        deadline = time.monotonic() + DEADLINE_S / 4
        while (found := self.value(expression)) != str(expected):
            assert time.monotonic() < deadline, f"{expression} is {found}, not {expected}"
            time.sleep(0.02)


def serve(scene, lua=None, *, args=("--console",), files=None, path="main.lua"):
    """Serves the scene on any free port, and returns once it listens. It ends with the test."""
    scene.write_all(lua, files)
    server = End(scene, ["serve", path, "--port", 0, *args], scene.folder)
    server.port = int(server.wait_for_error(r"serving on [\d.]+:(\d+)")[1])
    return server


def join(scene, to, *, args=("--no-render", "--console"), wait=True):
    """Joins a server or a Relay from an empty folder, and returns once that has loaded."""
    folder = scene.folder.with_name(scene.folder.name + "-client")
    folder.mkdir(exist_ok=True)
    client = End(scene, ["join", f"{LOOPBACK}:{to.port}", *args], folder)
    if wait:
        client.wait_for_error(r"joined, with \d+ object")
    return client


def resident_mb(end):
    with open(f"/proc/{end.process.pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS")) / 1024
