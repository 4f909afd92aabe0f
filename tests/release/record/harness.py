"""Runs a release's binary, and talks to its server over HTTP and a WebSocket."""

import json
import os
import socket
import struct
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

PATIENCE_S = 180


def wait_for(what: str, probe: Callable[[], T]) -> T:
    """Gives the first true answer of `probe`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (answer := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.5)
    return answer


@dataclass(frozen=True)
class Bastide:
    """The binary on one database. It runs in `files`, so that no path is stored."""

    binary: Path
    files: Path
    data: Path
    database_url: str = ""

    @contextmanager
    def start(self, *words: str) -> Iterator[subprocess.Popen[str]]:
        """Runs a command until the block ends, and then sends it SIGTERM."""
        settings = {
            "PATH": os.environ["PATH"],
            "BASTIDE_DATA": str(self.data),
            "DATABASE_URL": self.database_url,
            "RUST_LOG": "warn",
        }
        with subprocess.Popen(
            [self.binary, *words],
            cwd=self.files,
            env=settings,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            try:
                yield process
            finally:
                process.terminate()

    def run(self, *words: str) -> str:
        """Gives the output of a command that must succeed."""
        with self.start(*words) as process:
            output = process.communicate()[0]
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)
        return output

    def json_lines(self, *words: str) -> list[Json]:
        return [json.loads(line) for line in self.run(*words).splitlines()]

    def sql(self, query: str) -> list[Json]:
        return self.json_lines("sql", "--json", query)

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Gives the address of a running server."""
        with self.start("serve", "--listen", "127.0.0.1:0") as server:
            assert server.stdout
            yield server.stdout.readline().strip().removeprefix("http://")


@contextmanager
def postgres(keeper: Path) -> Iterator[str]:
    """Gives the URL of a throw-away cluster, which the script `keeper` runs."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen(
        ["sh", keeper, str(port)],
        cwd="/",
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as cluster:
        assert cluster.stdout and cluster.stdout.readline(), "Postgres did not start"
        yield f"postgres://postgres@127.0.0.1:{port}/postgres"


def get(address: str, path: str, token: str) -> bytes:
    headers = {"Authorization": f"Bearer {token}"}
    request = urllib.request.Request(f"http://{address}{path}", headers=headers)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=PATIENCE_S) as response:
        return bytes(response.read())


class User:
    """A signed-in WebSocket. The server drops one that is not read for a minute."""

    TEXT, PING, PONG = 1, 9, 10

    def __init__(self, address: str, sign_in: str, **fields: Any) -> None:
        host, port = address.split(":")
        self.socket = socket.create_connection((host, int(port)), PATIENCE_S)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(
            f"GET /ws HTTP/1.1\r\nHost: {address}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        while self.stream.readline().strip():
            pass
        self.latest: Json = {}
        """The body of the last message of each kind."""
        self.send({"hello": {"min_version": 1, "max_version": 1}})
        account = self.ask(sign_in, **fields)["signed_in"]
        self.id: int = account["player"]["id"]
        self.token: str = account["token"] or fields["token"]

    def write_frame(self, opcode: int, payload: bytes) -> None:
        size = len(payload)
        length = [128 + size] if size < 126 else [128 + 126, *divmod(size, 256)]
        mask = bytes(4)
        self.socket.sendall(bytes([128 + opcode, *length]) + mask + payload)

    def send(self, message: Json) -> None:
        self.write_frame(self.TEXT, json.dumps(message).encode())

    def hear(self) -> Json:
        while True:
            head, size = self.stream.read(2)
            if size == 126:
                (size,) = struct.unpack(">H", self.stream.read(2))
            elif size == 127:
                (size,) = struct.unpack(">Q", self.stream.read(8))
            payload = self.stream.read(size)
            if head & 15 == self.PING:
                self.write_frame(self.PONG, payload)
            elif head & 15 == self.TEXT:
                message: Json = json.loads(payload)
                self.latest.update(message)
                return message

    def ask(self, kind: str, **fields: Any) -> Any:
        """Gives the reply, and asks again if the server says to try later."""
        self.send({"request": {"id": 1, "request": {kind: fields}}})
        while "reply" not in (message := self.hear()):
            if rejection := message.get("rejected", {}).get("rejection"):
                if rejection["retry_after_ms"] is None:
                    raise RuntimeError(f"{kind}: {rejection['message']}")
                time.sleep(rejection["retry_after_ms"] / 1000)
                return self.ask(kind, **fields)
        return message["reply"]["reply"]

    def create(self, game: str, seats: int, **spec: Any) -> str:
        return str(self.ask("create", game=game, seats=seats, **spec)["created"]["match_id"])

    def follow(self, match: str, seat: int) -> Json:
        """Gives the seat's state as an update."""
        self.ask("follow", match_id=match, seat=seat, views=True)
        return dict(self.latest["update"])

    def move(self, match: str, seat: int, *, claims: bool = True) -> bool:
        """Makes a move if the seat has one, and says whether it had."""
        update = self.follow(match, seat)
        if legal := update["legal"]:
            # Carcassonne lists a place without a follower before the same with one.
            command = legal[-1] if claims else legal[0]
            proposal = {"seat": seat, "id": update["upto"], "command": command}
            self.ask("propose", match_id=match, proposal=proposal)
        return bool(legal)
