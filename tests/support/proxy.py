"""A loopback proxy that shows a test each message of PostgreSQL's protocol, so that a fault can strike at any."""

import contextlib
import dataclasses
import itertools
import socket
import struct
import threading

from . import HANG_SECONDS
from .postgres import SUPERUSER, Database

QUERY, EXECUTE, SYNC, COPY_DATA, COPY_DONE = "Q", "E", "S", "d", "c"  # from the client
BACKEND_KEY, DATA_ROW, COMPLETE, READY = "K", "D", "C", "Z"  # from the server


class HangUp(Exception):
    """Raised by a hook, to drop the connection in place of passing the message on."""


@dataclasses.dataclass(frozen=True)
class Message:
    kind: str  # empty for the first of a client, which has none
    body: bytes

    def __bytes__(self):
        return self.kind.encode() + struct.pack("!i", len(self.body) + 4) + self.body


COMMIT, COMMITTED = Message(QUERY, b"COMMIT\0"), Message(COMPLETE, b"COMMIT\0")


def error(sqlstate, text, severity="FATAL"):
    return Message("E", f"S{severity}\0C{sqlstate}\0M{text}\0\0".encode())


def messages(connection, starts_up):
    with connection.makefile("rb") as stream:
        head_size = 4 if starts_up else 5
        while len(head := stream.read(head_size)) == head_size:
            size = int.from_bytes(head[-4:], "big") - 4
            if len(body := stream.read(size)) < size:
                return
            yield Message(head[:-4].decode(), body)
            head_size = 5


class Gate:
    """A hook that holds back the first message of which is_due(message) is true, until its `with` block ends."""

    def __init__(self, is_due):
        self._is_due = is_due
        self._reached, self._opened = threading.Event(), threading.Event()

    def __call__(self, _, message):
        if not self.is_reached() and self._is_due(message):
            self._reached.set()
            self._opened.wait(HANG_SECONDS)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._opened.set()

    def is_reached(self):
        return self._reached.is_set()


def nth(number, *kinds):
    """For a Gate: true of that message of those kinds, counted from 0."""
    counter = itertools.count()
    return lambda message: message.kind in kinds and next(counter) == number


class Link:
    """One client and its backend."""

    def __init__(self, client, server):
        self.client, self.server = client, server
        self.backend = None  # the process id

    def hang_up(self):
        for end in self.client, self.server:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Proxy(Database):
    """Stands for a database on a Server while its `with` block lasts.

    on_request(link, message) and on_reply(link, message) see each message before it is passed on. They may block it
    for a time, or raise HangUp. Any other exception of theirs is raised again at the end of the block.
    """

    def __init__(self, server, database, on_request=None, on_reply=None):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        address = f"{SUPERUSER}@127.0.0.1:{self.port}/{database.name}"
        super().__init__(f"postgresql://{address}?sslmode=disable&gssencmode=disable", database.name)
        self.links = []
        self._server, self._on_request, self._on_reply = server, on_request, on_reply
        self._acceptor = threading.Thread(target=self._accept)
        self._relays, self._failures = [], []

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        with self._listener:
            self._listener.shutdown(socket.SHUT_RDWR)
            self._acceptor.join()
        for link in self.links:
            link.hang_up()
        for relay in self._relays:
            relay.join(HANG_SECONDS)
        for link in self.links:
            link.client.close()
            link.server.close()
        if self._failures:
            raise self._failures[0]

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                link = Link(self._listener.accept()[0], socket.socket(socket.AF_UNIX))
                self.links.append(link)
                link.client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                link.server.connect_ex(str(self._server.socket))  # if it is down, the relays hang up
                for relay in self._relay_requests, self._relay_replies:
                    self._relays.append(threading.Thread(target=relay, args=[link]))
                    self._relays[-1].start()

    def _relay_requests(self, link):
        self._relay(link, messages(link.client, starts_up=True), link.server, self._on_request)

    def _relay_replies(self, link):
        def on_reply(link, message):
            if message.kind == BACKEND_KEY:
                link.backend = int.from_bytes(message.body[:4], "big")
            if self._on_reply:
                self._on_reply(link, message)

        self._relay(link, messages(link.server, starts_up=False), link.client, on_reply)

    def _relay(self, link, source, destination, hook):
        try:
            for message in source:
                if hook:
                    hook(link, message)
                with contextlib.suppress(OSError):  # the other relay may still have last words to pass on
                    destination.sendall(bytes(message))
        except (HangUp, OSError):
            pass
        except Exception as failure:
            self._failures.append(failure)
        link.hang_up()
