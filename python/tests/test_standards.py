"""The environments pass PettingZoo's and Gymnasium's own checks."""

from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec

from bastide import carcassonne, motocross, urban

PARALLEL = {
    "race": partial(motocross.parallel_env, time_limit_s=5),
    "race with a bot": partial(motocross.parallel_env, 1, "line", time_limit_s=5, repeat=4),
    "escort": partial(urban.parallel_env, citizens=20, time_limit_s=10),
    "roam": partial(urban.parallel_env, "roam", citizens=20, time_limit_s=10),
    "protest": partial(urban.parallel_env, "protest", citizens=20, time_limit_s=10),
}
SINGLE = [
    (carcassonne, {}),
    (motocross, {"time_limit_s": 2}),
    (urban, {"citizens": 5, "time_limit_s": 2}),
]


@pytest.mark.parametrize("settings", [{}, {"players": 5, "reward": "margin", "farms": "off"}])
def test_carcassonne_is_a_pettingzoo_environment(settings):
    api_test(carcassonne.env(**settings), num_cycles=200)
    seed_test(partial(carcassonne.env, **settings))


@pytest.mark.parametrize("make", PARALLEL.values(), ids=PARALLEL)
def test_real_time_games_are_pettingzoo_environments(make):
    parallel_api_test(make(), num_cycles=300)
    parallel_seed_test(make)
    api_test(parallel_to_aec(make()), num_cycles=100)
    seed_test(lambda: parallel_to_aec(make()), num_cycles=50)


@pytest.mark.parametrize(("game", "settings"), SINGLE)
def test_each_game_is_a_gymnasium_environment(game, settings):
    check_env(game.gym_env(render_mode="rgb_array", **settings))


@pytest.mark.parametrize(("game", "settings"), SINGLE)
def test_a_vector_plays_what_single_environments_do_and_then_begins_anew(game, settings):
    vector, singles = game.vector_env(3, **settings), [game.gym_env(**settings) for _ in range(3)]

    def row(batch, index):
        return (
            {key: it[index] for key, it in batch.items()} if game is carcassonne else batch[index]
        )

    batch, _ = vector.reset(seed=7)
    assert batch in vector.observation_space
    assert data_equivalence(row(batch, 2), singles[2].reset(seed=9)[0], exact=True)
    is_over = False
    while not is_over:
        actions = (
            batch["action_mask"].argmax(1) if game is carcassonne else vector.action_space.sample()
        )
        batch, rewards, terminated, truncated, infos = vector.step(actions)
        single = singles[2].step(actions[2])
        assert data_equivalence(row(batch, 2), single[0], exact=True)
        assert (rewards[2], terminated[2], truncated[2]) == single[1:4]
        is_over = terminated[2] or truncated[2]
    last = {key: it for key, it in single[4].items() if key != "action_mask"}
    assert last and last == {key: infos[key][2] for key in last}
    _, rewards, terminated, truncated, _ = vector.step(actions)
    assert not (rewards[2] or terminated[2] or truncated[2])
    with pytest.raises(ValueError, match="call reset"):
        singles[2].step(actions[2])


@pytest.mark.parametrize("make", [carcassonne.env, *PARALLEL.values()])
def test_a_picture_shows_something(make):
    env = make(render_mode="rgb_array")
    env.reset(seed=1)
    picture = env.render()
    assert picture.shape == (512, 512, 3) and len(np.unique(picture.reshape(-1, 3), axis=0)) > 2


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: carcassonne.env(7), "2 to 6 players"),
        (lambda: carcassonne.env(farms="old"), "first-edition"),
        (lambda: carcassonne.gym_env("gredy"), "no bot .gredy.; there are random, greedy"),
        (lambda: carcassonne.gym_env(seat=2), "the seat is 0 to 1"),
        (lambda: carcassonne.Game(deck="CC"), "no tile C is left"),
        (lambda: carcassonne.gym_env().step(0), "call reset"),
        (lambda: motocross.gym_env(track="nowhere"), "there is no track"),
        (lambda: motocross.gym_env(track=[]), "is empty"),
        (lambda: motocross.gym_env(laps=0), "laps is 1 to 50"),
        (lambda: motocross.gym_env(["line"] * 16), "1 to 16 seats"),
        (lambda: motocross.gym_env().step([0, 1]), r"shape \(4,\)"),
        (lambda: motocross.vector_env(0), "1 to 65536 matches"),
        (lambda: urban.parallel_env("riot"), "escort"),
        (lambda: urban.parallel_env(bots={3: "squad"}), "the seats are 0 to 2"),
        (lambda: urban.load_map().route((1, 1), (float("nan"), 1e9)), "not on the map"),
    ],
)
def test_a_mistake_is_named(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()
