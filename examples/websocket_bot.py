"""A whole Carcassonne bot over WebSocket. It needs `pip install websockets`.

python3 examples/websocket_bot.py ws://127.0.0.1:7420/ws

It takes challenges and queues for quick matches. It keeps its token in a file, so that it resumes
its matches after it or the server restarts.
"""

import argparse
import itertools
import json
import sys
import time
from pathlib import Path
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

GAME = "carcassonne"
MODEL = {"name": "websocket-example", "version": "1"}
Json = dict[str, Any]


def choose(view: Json, legal: list[Json]) -> Json:
    """Puts a follower in a city if it can. Your own ideas go here."""
    return max(legal, key=lambda move: (move["follower"] or {}).get("kind") == "city")


class Bot:
    """One connection. Replies say what they are, so it needs no record of its requests."""

    def __init__(self, socket: ClientConnection, name: str, token_file: Path, queues: bool) -> None:
        self.socket, self.name, self.token_file, self.queues = socket, name, token_file, queues
        self.ids = itertools.count(1)
        self.player = 0
        self.following: set[tuple[str, int]] = set()

    def ask(self, request: Json | str) -> None:
        self.socket.send(json.dumps({"request": {"id": next(self.ids), "request": request}}))

    def run(self) -> None:
        # Version 2 says that `choose` can also play with expansions and secret tiles.
        self.socket.send(json.dumps({"hello": {"min_version": 1, "max_version": 2}}))
        if self.token_file.exists():
            self.ask({"sign_in": {"token": self.token_file.read_text(), "bot": MODEL}})
        else:
            self.ask({"sign_up": {"name": self.name, "bot": MODEL}})
        for text in self.socket:
            [(kind, body)] = json.loads(text).items()
            self.handle(kind, body)

    def handle(self, kind: str, body: Any) -> None:
        if kind == "reply" and body["reply"] != "done":
            self.handle_reply(body["reply"])
        elif kind == "update":
            self.move(body)
        elif kind == "pairing" and "seated" in body:
            self.follow(body["seated"]["match_id"], body["seated"]["seat"])
        elif kind == "letter":
            if invitation := body["content"].get("invitation"):
                self.ask({"join": {key: invitation[key] for key in ("match_id", "seat", "code")}})
            else:
                self.ask({"dismiss": {"letter": body["id"]}})
        elif kind == "moved":
            self.following.clear()
            self.ask("overview")
        elif kind == "match" and body["status"] in ("finished", "aborted"):
            scores = [(seat["player"]["name"], seat["score"]) for seat in body["seats"]]
            print(body["id"], body["status"], scores, flush=True)
            self.ask("overview")
        elif kind == "rejected":
            print("refused:", body["rejection"]["message"], file=sys.stderr)
            if not self.player:
                sys.exit(f"cannot sign in; for a new account, delete {self.token_file}")
        elif kind == "goodbye" and body["retry_after_ms"] is None:
            sys.exit(body["message"])

    def handle_reply(self, reply: Json) -> None:
        if account := reply.get("signed_in"):
            self.player = account["player"]["id"]
            if account["token"]:
                self.token_file.touch(0o600)
                self.token_file.write_text(account["token"])
            self.ask({"offer": {"game": GAME}})
        if "signed_in" in reply or "joined" in reply:
            self.ask("overview")
        elif overview := reply.get("overview"):
            for match in overview["matches"]:
                for seat in match["seats"]:
                    if seat["player"]["id"] == self.player:
                        self.follow(match["id"], seat["seat"])
            if self.queues and not overview["matches"]:
                self.ask({"queue": {"game": GAME}})

    def follow(self, match_id: str, seat: int) -> None:
        if (match_id, seat) not in self.following:
            self.following.add((match_id, seat))
            self.ask({"follow": {"match_id": match_id, "seat": seat, "views": True}})

    def move(self, update: Json) -> None:
        for clock in update["clocks"]:
            if clock["seat"] == update["seat"]:
                # With the turn as its id, a move that is sent twice counts once.
                proposal = {"seat": clock["seat"], "id": clock["turn"], "turn": clock["turn"]}
                proposal["command"] = choose(update["view"], update["legal"])
                self.ask({"propose": {"match_id": update["match_id"], "proposal": proposal}})


def main() -> None:
    parser = argparse.ArgumentParser(description="A Carcassonne bot over WebSocket")
    parser.add_argument("url", help="such as ws://127.0.0.1:7420/ws")
    parser.add_argument("--name", default="WebSocket bot")
    parser.add_argument("--token-file", type=Path, default=Path("websocket_bot.token"))
    parser.add_argument("--no-queue", action="store_true", help="only take challenges")
    args = parser.parse_args()
    while True:
        try:
            with connect(args.url, max_size=4 << 20) as socket:
                Bot(socket, args.name, args.token_file, not args.no_queue).run()
        except (OSError, WebSocketException) as error:
            print("connecting again:", error, file=sys.stderr)
        time.sleep(1)


if __name__ == "__main__":
    main()
