import contextlib
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import numpy as np
import pytest

import bastide
from bastide import carcassonne, urban


def first_legal(observation):
    return observation["action_mask"].argmax()


@contextlib.contextmanager
def online(game, policy, account, **settings):
    stop = threading.Event()
    thread = threading.Thread(
        target=game.go_online, args=(policy, account), kwargs={"stop": stop, **settings}
    )
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def challenge_through_a_crash(server, opponent):
    """Both sides play every move themselves, although the server is killed at the tenth."""
    turns = []

    def policy(observation):
        turns.append(None)
        if len(turns) == 5:
            server.crash()
            server.start()
        return first_legal(observation)

    match = server.wait_for(
        lambda: carcassonne.play_online(policy, opponent, server.account("Guest"))
    )
    assert match["status"] == "finished" and len(turns) >= 35
    assert server.value("SELECT count(*) FROM commands WHERE timeout") == "0"


def test_a_policy_takes_a_challenge_and_survives_a_restart_of_the_server(server):
    class Searcher:
        def __call__(self, observation, info):
            assert np.array_equal(info["game"].observe()["observation"], observation["observation"])
            return info["game"].move_of(first_legal(observation))

    with online(carcassonne, Searcher, server.account("Host"), queue=False, with_info=True):
        challenge_through_a_crash(server, "Host")


def test_two_policies_meet_in_the_queue(server):
    turns = threading.Semaphore(0)

    def policy(observation):
        turns.release()
        return first_legal(observation)

    with (
        online(carcassonne, policy, server.account("A")),
        online(carcassonne, policy, server.account("B")),
    ):
        assert all(turns.acquire(timeout=60) for _ in range(20))


def test_a_policy_plays_the_city_in_real_time_and_keeps_its_account(server):
    places = []

    def policy(observation, info):
        assert info["map"].cell_m > 0 and len(info["action_mask"]) == 8
        places.append(urban.unpack(observation)["own"][0][["x", "y"]].tolist())
        return np.full(8, urban.GOAL if len(places) == 1 else urban.KEEP)

    settings = {
        "account": server.account("Blue"),
        "citizens": 0,
        "time_limit_s": 4,
        "with_info": True,
    }
    match = server.wait_for(lambda: urban.play_online(policy, **settings))
    assert match["status"] == "finished" and np.hypot(*np.subtract(places[-1], places[0])) > 3
    assert server.value("SELECT count(*) FROM players WHERE name = 'Blue'") == "1"


def test_a_policy_plays_over_a_websocket_as_the_same_account(server):
    for scheme in ("", "wss://"):
        account = bastide.Account(scheme + server.address, "Roamer")
        match = server.wait_for(
            lambda account=account: carcassonne.play_online(first_legal, account=account)
        )
        assert match["status"] == "finished"
    assert server.value("SELECT count(*) FROM players WHERE name = 'Roamer'") == "1"


def test_a_policy_that_fails_shows_its_traceback_to_its_author_alone(server, capfd):
    def policy(observation):
        raise KeyError("a secret")

    match = server.wait_for(
        lambda: carcassonne.play_online(policy, account=server.account("Broken"))
    )
    assert match["seats"][0]["retired"] == "forfeited" and "a secret" in capfd.readouterr().err
    reasons = server.value("SELECT max(reasons) FROM commands WHERE timeout AND seat = 0")
    assert reasons == "lost its turn: its policy failed with KeyError"


def test_a_declined_match_is_an_error_with_the_reason(server):
    def challenge():
        carcassonne.play_online(first_legal, "Host", server.account("Guest"), turn_ms=500)

    with (
        online(carcassonne, first_legal, server.account("Host"), queue=False),
        pytest.raises(ValueError, match="Host has declined .* I need 2s for a turn"),
    ):
        server.wait_for(challenge)


def test_a_wrong_token_is_refused(server):
    with pytest.raises(PermissionError):
        carcassonne.go_online(first_legal, bastide.Account(server.address, token="bst_wrong"))


def test_the_websocket_example_takes_a_challenge_and_resumes(server, root, tmp_path):
    command = [sys.executable, root / "examples/websocket_bot.py", f"ws://{server.address}/ws"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as bot:
        try:
            challenge_through_a_crash(server, "WebSocket bot")
            assert "finished" in bot.stdout.readline()
            with online(carcassonne, first_legal, server.account("Queued")):
                assert "Queued" in bot.stdout.readline()
        finally:
            bot.kill()


@pytest.mark.parametrize(
    ("end", "name"), [("client", "ClientMessage"), ("server", "ServerMessage")]
)
def test_the_schema_takes_every_message_and_no_nonsense(root, end, name):
    types = json.loads((root / "docs/protocol.schema.json").read_text())["$defs"]
    schema = jsonschema.Draft202012Validator({"$defs": types, "$ref": f"#/$defs/{name}"})
    for line in (root / f"protocol/tests/wire/{end}.txt").read_text().splitlines()[::2]:
        schema.validate(json.loads(line))
    assert not schema.is_valid({"request": {"id": 1, "request": {"queue": {}}}})
    assert not schema.is_valid({"pairing": "soon"})


def test_two_policies_play_a_tournament_and_are_told_their_places(server):
    flags = "--entry code --for bots --system swiss --rounds 1 --starts-in 0 --json"
    made = json.loads(server.run("tournament", "carcassonne", *flags.split()))

    def enter(name, **settings):
        account = server.account(name)
        return carcassonne.enter_tournament(first_legal, made["tournament"], account, **settings)

    with pytest.raises(ValueError, match="needs its code"):
        enter("Stranger")
    with ThreadPoolExecutor() as pool:
        ends = list(pool.map(lambda name: enter(name, code=made["code"]), ["One", "Two"]))
    assert [it["status"] for it in ends] == ["finished"] * 2
    assert sum(it["own"]["points"] for it in ends) == 2
    assert server.value("SELECT count(*) FROM commands WHERE timeout") == "0"
