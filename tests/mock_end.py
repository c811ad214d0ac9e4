"""An end of a link that says whatever a test wants, over the system's ENet, on loopback."""
import ctypes as c
import hashlib
import socket
import struct
import time

from harness import DEADLINE_S
from network import LOOPBACK

ORDERED, RELIABLE, UNRELIABLE, CONTROL, STATE = range(5)
JOIN, DATABLOCK, FILE, RETIRE, OFFER_END, WANT, CHUNK, READY, OBJECTS, START, STARTED = range(11)
CONNECTED, DISCONNECTED, RECEIVED = 1, 2, 3
TEXTURE, TEXT = 0, 3
FIRST_DATABLOCK = 10


def greeting(version=2):
    return b"ORRY" + struct.pack("<HB", version, 0)


def reliable_messages(datagrams):
    """What ENet's reliable commands on the control channel hold, in order."""
    sizes = {1: 8, 2: 48, 3: 44, 4: 8, 5: 4, 6: 6, 9: 8, 10: 12, 11: 16}
    found = {}
    for data in datagrams:
        at = 4 if data[0] & 0x80 else 2
        while at < len(data):
            kind, channel, sequence = struct.unpack_from(">BBH", data, at)
            at += sizes[kind & 15]
            size = int.from_bytes(data[at - 2:at], "big") if kind & 15 in (6, 9) else 0
            if kind & 15 == 6 and channel == CONTROL:
                found[sequence] = data[at:at + size]
            at += size
    return [found[sequence] for sequence in sorted(found)]


class Bits:
    """Writes as engine/net/transport/wire.c does."""

    def __init__(self, kind=None):
        self.value = self.at = 0
        if kind is not None:
            self.count(kind)

    def bits(self, value, count):
        self.value |= (value & (1 << count) - 1) << self.at
        self.at += count
        return self

    def count(self, value):
        width = value.bit_length()
        return self.bits((1 << width) - 1, width + 1).bits(value, max(width - 1, 0))

    def number(self, value):
        return self.bits(value.bit_length(), 7).bits(value, max(value.bit_length() - 1, 0))

    def block(self, data):
        return self.bits(0, -self.at % 8).bits(int.from_bytes(data, "little"), 8 * len(data))

    def text(self, data):
        return self.count(len(data)).block(data) if data else self.count(0)

    def __bytes__(self):
        return self.value.to_bytes((self.at + 7) // 8, "little")


class Address(c.Structure):
    _fields_ = [("host", c.c_ubyte * 4), ("port", c.c_uint16)]


class Packet(c.Structure):
    _fields_ = [("references", c.c_size_t), ("flags", c.c_uint32), ("data", c.c_void_p),
                ("size", c.c_size_t)]


class Event(c.Structure):
    _fields_ = [("type", c.c_int), ("peer", c.c_void_p), ("channel", c.c_uint8),
                ("data", c.c_uint32), ("packet", c.POINTER(Packet))]


def address_of(port):
    return Address((c.c_ubyte * 4)(*socket.inet_aton(LOOPBACK)), port)


class MockEnd:
    """Listens at `port`, until it is told to connect."""

    def __init__(self):
        self._enet = enet = c.CDLL("libenet.so.7")
        for function in enet.enet_host_create, enet.enet_host_connect, enet.enet_packet_create:
            function.restype = c.c_void_p
        self._host = c.c_void_p(enet.enet_host_create(c.byref(address_of(0)), c.c_size_t(1),
                                                      c.c_size_t(5), 0, 0))
        bound = Address()
        enet.enet_socket_get_address(c.cast(self._host, c.POINTER(c.c_int))[0], c.byref(bound))
        self.port, self._peer = bound.port, None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._enet.enet_host_destroy(self._host)

    def connect(self, to, hello=greeting()):
        self._enet.enet_host_connect(self._host, c.byref(address_of(to.port)), c.c_size_t(5), 0)
        self.wait_for(CONNECTED)
        if hello:
            self.send(hello)

    def accept(self):
        """Shakes hands with a real client, and returns the message that it joins with."""
        self.wait_for(RECEIVED)
        self.send(greeting())
        return self.wait_for(RECEIVED)

    def send(self, message, channel=CONTROL):
        data = bytes(message)
        packet = self._enet.enet_packet_create(data, c.c_size_t(len(data)), 1)
        self._enet.enet_peer_send(self._peer, channel, c.c_void_p(packet))
        self._enet.enet_host_flush(self._host)

    def wait_for(self, wanted):
        """Returns what was received, or the number of the reason for a disconnection."""
        event, deadline = Event(), time.monotonic() + DEADLINE_S
        while time.monotonic() < deadline:
            if self._enet.enet_host_service(self._host, c.byref(event), 20) <= 0:
                continue
            self._peer, result = c.c_void_p(event.peer), event.data
            if event.type == RECEIVED:
                result = c.string_at(event.packet[0].data, event.packet[0].size)
                self._enet.enet_packet_destroy(event.packet)
            if event.type == wanted:
                return result
            assert event.type != DISCONNECTED, f"disconnected, for reason {event.data}"
        raise AssertionError("the other end is silent")

    def load(self):
        """As a client that has asked to join, loads a scene that has nothing in it."""
        while self.wait_for(RECEIVED) != bytes(Bits(OFFER_END).text(b"")):
            pass
        self.send(Bits(WANT).text(b""))
        self.send(Bits(READY))
        while self.wait_for(RECEIVED) != bytes(Bits(START)):
            self.send(Bits().bits(1, 6).count(256), STATE)  # The first packet was used.

    def offer(self, number, name, contents, kind=TEXT, size=None):
        self.send(Bits(DATABLOCK).number(FIRST_DATABLOCK + number).count(kind).count(0).text(name))
        digest = hashlib.blake2b(contents, digest_size=32).digest()
        self.send(Bits(FILE).number(size or len(contents)).text(name).block(digest))

    def serve(self, files, script):
        """Takes a client with an empty cache through loading. No two files may be alike."""
        for number, (name, contents) in enumerate(files.items()):
            self.offer(number, name.encode(), contents)
        self.send(Bits(OFFER_END).text(script.encode()))
        self.wait_for(RECEIVED)
        for contents in files.values():
            self.send(Bits(CHUNK).text(contents))
        assert self.wait_for(RECEIVED) == bytes(Bits(READY))
        self.send(Bits(OBJECTS).number(0))
        self.send(Bits(START))
        assert self.wait_for(RECEIVED) == bytes(Bits(STARTED))
