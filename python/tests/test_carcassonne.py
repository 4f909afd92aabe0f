import json
import os
import pickle
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

from bastide import carcassonne
from bastide.carcassonne import Game


def play_records(file):
    """Plays each record through the environment, by actions that its masks allow."""
    records = [json.loads(line) for line in Path(file).read_text().splitlines()]
    for record in records:
        env = carcassonne.env(record["players"], expansions=record.get("sets", ()), reward="margin")
        env.reset(options={"deck": [move["tile"] for move in record["moves"]]})
        earned = 0
        for move in record["moves"]:
            if not move.get("discard"):
                action = env.game().action_of(
                    {it: move[it] for it in ("x", "y", "rot", "follower", "recall") if it in move}
                )
                assert env.last()[0]["action_mask"][action]
                env.step(action)
                earned += env.rewards["player_0"]
        first, *others = scores = record["final_scores"]
        assert env.infos["player_0"]["scores"] == scores and earned == first - max(others)
    return len(records)


def test_recorded_games_give_their_scores(root):
    assert play_records(root / "games/carcassonne/tests/fixtures/games.jsonl") > 0
    assert play_records(root / "games/carcassonne/tests/fixtures/expansions.jsonl") > 0


@pytest.mark.reference
def test_the_reference_games_give_their_scores():
    assert play_records(Path(os.environ["REFERENCE_DATA"], "carcassonne/games.jsonl")) == 150
    expanded = Path(os.environ["REFERENCE_DATA"], "carcassonne/expansions/games.jsonl")
    assert play_records(expanded) == 120


@pytest.mark.parametrize("rules", [{}, {"expansions": "all"}, {"expansions": "all", "hand": 3}])
def test_each_legal_move_has_an_action_of_its_own(rules):
    dice = random.Random(1)
    for seed in range(5):
        game = Game(2 + seed, seed=seed, **rules)
        while not game.is_over:
            legal = game.legal()
            assert sorted(legal) == list(np.flatnonzero(game.observe()["action_mask"]))
            assert [game.action_of(game.move_of(action)) for action in legal] == legal
            game.play(dice.choice(legal))


def test_a_seat_observes_its_own_hand_and_no_other():
    games = [Game(hand=3, deck="EUV" + theirs) for theirs in ("AAB", "XCV")]
    assert np.array_equal(*(game.observe(0)["observation"] for game in games))
    assert list(carcassonne.unpack(games[1].observe(1))["hand"]["tile"]) == [24, 3, 22]
    assert games[0].view()["hands"] == [["E", "U", "V"], [None] * 3]
    assert len({tuple(games[0].copy().view(1)["hands"][1]) for _ in range(5)}) > 1


def test_a_learner_plays_the_bots_with_every_set():
    env = carcassonne.gym_env("utility", expansions="all", next_tile=True, render_mode="rgb_array")
    (seen, _), over = env.reset(seed=1), False
    while not over:
        assert env.observation_space.contains(seen)
        seen, reward, over, _, info = env.step(np.flatnonzero(seen["action_mask"])[-1])
    assert reward == -1 and "illegal" not in info and env.render().shape == (512, 512, 3)
    assert carcassonne.unpack(seen)["river"] == 1


def test_a_board_as_long_as_can_be_fits_the_arrays():
    game = Game(seed=3)
    while not game.is_over:
        game.play(max(game.legal(), key=lambda action: game.move_of(action)["x"]))
    seen = carcassonne.unpack(game.observe())
    assert seen["tiles"]["x"].max() > 30 and seen["gaps"]["present"].sum() > 80


def test_neither_an_observation_nor_a_copy_knows_the_deck():
    games = [Game(deck="EU" + rest) for rest in ("AAB", "XCV")]
    for game in games:
        game.play({"x": 0, "y": 1, "rot": 2, "follower": {"kind": "city", "at": "S"}})
    assert np.array_equal(*(game.observe(0)["observation"] for game in games))
    assert not games[0].observe(0)["action_mask"].any()
    next_tiles = set()
    for _ in range(30):
        copy = games[0].copy()
        copy.play(copy.legal()[0])
        next_tiles.add(copy.tile)
    assert len(next_tiles) > 5
    games[0].play(games[0].legal()[0])
    assert games[0].tile == "A"


def test_seats_are_counted_from_the_observer():
    game = Game(3, deck="E")
    game.play({"x": 0, "y": 1, "rot": 2, "follower": {"kind": "field", "at": "NNW"}})
    seen = carcassonne.unpack(game.observe(1))
    assert list(seen["seats"]["supply"]) == [7, 7, 6, 0, 0, 0] and seen["turn"] == 0
    assert seen["tiles"][1].tolist() == (5, 0, 1, 2, 3, 3, 1, 3, 3, 3, 1)


def test_an_illegal_move_names_its_rule():
    game = Game(deck="E")
    with pytest.raises(ValueError, match="move 1, .* edge does not match its neighbour"):
        game.play({"x": 0, "y": 1, "rot": 0, "follower": None})
    assert game.tile == "E"
    env = carcassonne.gym_env(seat=0)
    env.reset(seed=1)
    _, reward, terminated, _, info = env.step(8000)
    assert (reward, terminated) == (-1, True) and "gap 142" in info["illegal"]


def test_a_play_out_leaves_the_game_as_it_was():
    game = Game(seed=1)
    before = game.view()
    assert min(game.play_out(20)) > 5 and game.view() == before
    assert pickle.loads(pickle.dumps(game)).legal() == game.legal()


def test_the_example_search_beats_random(root):
    search = runpy.run_path(root / "examples/monte_carlo.py")["search"]
    search.__globals__["PLAY_OUTS"] = 30
    env, is_over = carcassonne.gym_env("random"), False
    env.reset(seed=1)
    while not is_over:
        _, reward, is_over, _, _ = env.step(search(env.game()))
    assert reward == 1


def test_an_export_is_what_the_environment_shows_with_the_same_seed(host):
    played = host.run("match", "carcassonne", "--bots", "random,greedy", "--seed", 5, "--json")
    match = json.loads(played)["match"]
    file = host.folder / "seat.jsonl"
    file.write_text(host.run("export", match, "--seat", 0), "utf-16", newline="\r\n")
    (recording,) = carcassonne.recorded(file)
    env = carcassonne.gym_env("greedy", seat=0)
    observation, _ = env.reset(seed=5)
    for values, mask, action in zip(
        recording.observations, recording.action_masks, recording.actions
    ):
        assert np.array_equal(observation["observation"], values)
        assert np.array_equal(observation["action_mask"], mask)
        observation, _, is_over, _, info = env.step(action)
    assert is_over and info["scores"][0] == recording.result["score"]
