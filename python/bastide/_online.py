"""Connects a policy to a server, and keeps its account's token."""

import contextlib
import functools
import hashlib
import inspect
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from bastide import _core
from bastide._arrays import Arrays, to_json

Policy: TypeAlias = Callable[..., Any]
"""A function from an observation to an action, or a class of which each seat gets an instance."""


@dataclass
class Account:
    """Where a bot plays, and as whom."""

    server: str = "127.0.0.1:7420"
    """`HOST:PORT`, the address that the server prints for browsers, or `wss://HOST` to use no UDP."""
    name: str = "Python bot"
    """What players see, unless a token is given."""
    version: str = "1"
    """Stored with each seat, so that SQL can tell your policies apart."""
    token: str | None = field(default=None, repr=False)
    """From your account page. By default `BASTIDE_TOKEN`, or an account that this machine keeps."""
    fingerprint: str | None = None
    """Trust only this key. By default an authority's certificate, or the key seen first."""

    def address(self) -> str:
        if "://" not in self.server:
            return self.server
        url = urlsplit(self.server)
        return url.netloc if url.port else f"{url.netloc}:{80 if url.scheme == 'http' else 443}"

    @contextlib.contextmanager
    def connected(self) -> Iterator[tuple[_core.Connection, str]]:
        """A connection that is signed in, and the account's name."""
        folder = os.environ.get("BASTIDE_DATA") or _core.data_folder()
        if folder is None:
            raise OSError("this user has no data folder; give one with BASTIDE_DATA")
        known = Path(folder, "known_servers")
        scheme = "wss://" if self.server.startswith("wss://") else ""
        server = _core.Connection(
            scheme + self.address(), known, self.fingerprint, "python", str(self.version)
        )
        try:
            yield server, self._sign_in(server, Path(folder, "tokens"))
        finally:
            server.close()

    def _sign_in(self, server: _core.Connection, tokens: Path) -> str:
        if token := self.token or os.environ.get("BASTIDE_TOKEN"):
            return server.sign_in(token.strip())
        # `bastide bot` keeps the same file.
        file = tokens / hashlib.sha256(f"{self.address()} {self.name}".encode()).hexdigest()[:16]
        if file.exists():
            kept = file.read_text()
            # It is refused if the server has a new database since.
            with contextlib.suppress(PermissionError):
                return server.sign_in(kept)
        tokens.mkdir(parents=True, exist_ok=True)
        token = server.sign_up(self.name)
        # A temporary file is readable by its owner alone.
        with tempfile.NamedTemporaryFile("w", dir=tokens, delete=False) as secret:
            secret.write(token)
        os.replace(secret.name, file)
        return self.name


def adapted(arrays: Arrays, policy: Policy, with_info: bool) -> Policy:
    """`policy` for one seat, as the compiled part calls it."""
    choose: Any = policy() if inspect.isclass(policy) else policy
    _check(choose)

    def move(game: _core.Game) -> Any:
        return choose(game.observe(), {"game": game}) if with_info else choose(game.observe())

    def steer(values: Any, mask: Any, model: _core.Map | None) -> Any:
        if with_info:
            action = choose(values, arrays.info(mask) | ({"map": model} if model else {}))
        else:
            action = choose(values)
        return to_json(action) if isinstance(action, Mapping) else arrays.actions(action)

    return steer if arrays.action_shape else move


@dataclass
class Attendance:
    """Keeps policies for one game online."""

    arrays: Arrays

    def go_online(
        self,
        policy: Policy,
        account: Account | None = None,
        *,
        queue: bool = True,
        max_seats: int = 64,
        with_info: bool = False,
        stop: threading.Event | None = None,
    ) -> None:
        """Takes challenges, and with `queue` quick matches, until Ctrl-C or until `stop` is set.

        It reconnects and resumes its matches after the server, or this program, restarts.
        """
        _check(policy)
        account, is_stopped = _account(account), (stop or threading.Event()).is_set
        make = functools.partial(adapted, self.arrays, policy, with_info)
        with account.connected() as (server, name), contextlib.suppress(KeyboardInterrupt):
            print(f"{name} is online at {account.address()}", file=sys.stderr, flush=True)
            server.attend(self.arrays.layout, make, queue, max_seats, is_stopped)

    def enter_tournament(
        self,
        policy: Policy,
        tournament: str,
        account: Account | None = None,
        *,
        code: str | None = None,
        with_info: bool = False,
        stop: threading.Event | None = None,
    ) -> dict[str, Any] | None:
        """Plays in the tournament with this id, or on the game's ladder if that is `"ladder"`.

        Gives the tournament once it is over, with the bot's line of the table under `"own"`. Gives
        `None` after Ctrl-C, or once `stop` is set.
        """
        _check(policy)
        if not isinstance(tournament, str):
            raise TypeError(f"expected a tournament's id, or 'ladder', not {tournament!r}")
        account, is_stopped = _account(account), (stop or threading.Event()).is_set
        make = functools.partial(adapted, self.arrays, policy, with_info)
        with account.connected() as (server, _), contextlib.suppress(KeyboardInterrupt):
            return server.compete(self.arrays.layout, make, tournament, code, is_stopped)
        return None


def _account(given: Account | None) -> Account:
    if not isinstance(given, Account | None):
        raise TypeError("expected an account, such as bastide.Account('HOST:PORT', name='My bot')")
    return given or Account()


def _check(policy: object) -> None:
    if not callable(policy):
        raise TypeError(f"a policy is a function from an observation to an action, not {policy!r}")


def play_online(
    policy: Policy,
    account: Account | None,
    spec: dict[str, Any],
    seats: Sequence[str | None],
    place: tuple[str, str | bytes] | None = None,
) -> dict[str, Any]:
    """`place` is the option that names the scenery, and its value."""
    file = None
    if place:
        key, value = place
        file = value if isinstance(value, bytes) else None
        spec["options"][key] = "own" if file else value
    with _account(account).connected() as (server, _):
        return server.play(policy, to_json({**spec, "seats": len(seats)}), file, seats)
