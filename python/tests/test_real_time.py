import json
import pickle

import numpy as np
import pytest

from bastide import motocross, urban


def ride(observation):
    seen = motocross.unpack(observation)
    return [-0.25 * seen["ahead"]["left_m"][4], 10 - seen["speed_mps"], 0, 0]


def test_a_riders_rewards_add_up_to_its_laps_and_it_knows_where_it_is_in_the_race():
    env = motocross.gym_env(laps=2)
    observation, _ = env.reset(seed=1)
    metres, laps, is_over = 0, set(), False
    while not is_over:
        observation, reward, is_over, truncated, info = env.step(ride(observation))
        metres += reward
        laps.add(float(motocross.unpack(observation)["lap"]))
        assert not truncated
    seen = motocross.unpack(observation)
    assert laps == {1, 2} and len(info["laps_ms"]) == 2
    assert metres == pytest.approx(2 * seen["lap_m"], abs=30)
    assert seen["time_s"] == pytest.approx(info["race_ms"] / 1000, abs=0.05)


def test_a_rider_knows_that_it_was_put_back():
    env = motocross.gym_env()
    env.reset(seed=1)
    flags = [motocross.unpack(env.step([0, 1, 0, 0])[0])["put_back"] for _ in range(700)]
    assert not flags[0] and any(flags)


def test_a_rider_senses_online_what_it_senses_offline(server):
    online = []

    def policy(observation):
        online.append(observation)
        return ride(observation)

    account = server.account("Rider")
    match = motocross.play_online(policy, account=account, time_limit_s=20, seed=4, fast=True)
    seen = motocross.unpack(np.array(online))
    assert seen["countdown_s"][0] == 3 and (np.diff(seen["countdown_s"]) <= 0).all()
    racing = np.array(online)[seen["time_s"] >= 0]
    env = motocross.gym_env(time_limit_s=20)
    offline = [env.reset(seed=4)[0]]
    offline += [env.step(ride(observation))[0] for observation in racing[:-1]]
    assert len(racing) > 600
    # Online the bike may settle at the gate for a beat longer, which shows in the last digits. A flag
    # can then change a beat apart.
    np.testing.assert_allclose(racing[:30], offline[:30], atol=0.01)
    assert np.isclose(racing, offline, atol=0.02).mean() > 0.999

    (recording,) = motocross.recorded(server.run("export", match["id"], "--seat", 0).splitlines())
    recorded = motocross.unpack(recording.observations)
    np.testing.assert_allclose(recorded["time_s"][:600], motocross.unpack(racing)["time_s"][:600])
    np.testing.assert_allclose(
        recording.actions[:600, 0], [np.clip(ride(it)[0], -1, 1) for it in racing[:600]], atol=0.01
    )


def test_each_seed_can_have_a_track_of_its_own():
    env = motocross.gym_env(track="{seed}")
    lengths = [motocross.unpack(env.reset(seed=seed)[0])["lap_m"] for seed in (1, 2, 1)]
    assert lengths[0] == lengths[2] != lengths[1]


def test_a_long_range_of_towns_is_made_only_as_needed_and_each_match_gives_its_map():
    env = urban.gym_env(map=range(10, 50_000), citizens=0)
    env.reset(seed=3)
    assert pickle.loads(pickle.dumps(env.map())).details()["name"] == "Town 13"


def test_fog_hides_opponents_until_they_are_in_sight():
    env, town = (
        urban.parallel_env(bots={1: "squad", 2: "squad"}, citizens=0, repeat=10),
        urban.load_map(),
    )
    env.reset(seed=2)
    counts = []
    while env.agents:
        observations, *_ = env.step({"seat_0": np.full(8, urban.GOAL)})
        seen = urban.unpack(observations["seat_0"])
        figures = np.concatenate([seen["own"], seen["others"]])
        figures = figures[figures["part"] > 0]
        friends, foes = (figures[figures["hostile"] == side] for side in (0, 1))
        counts.append(len(foes))
        for foe in foes:
            assert np.hypot(friends["x"] - foe["x"], friends["y"] - foe["y"]).min() < 72
    assert counts[0] == 0 < max(counts)
    assert town.opaque().any()


def test_a_route_goes_round_the_walls_and_an_empty_order_leaves_it_standing():
    env, town = urban.gym_env("beeline", citizens=0, repeat=20), urban.load_map()
    env.reset(seed=1)
    start, haven = env.view()["own"][0]["at"], env.view()["layout"]["havens"][0]
    route = town.route(start, haven)
    assert len(route) > 2 and not town.sees(start, haven)
    assert not any(town.solid()[int(y / town.cell_m), int(x / town.cell_m)] for x, y in route)

    def speed(action):
        env.step(action)
        return np.hypot(*env.step({"orders": [{}]})[0][7 + 3 : 7 + 5])

    assert 1 < speed({"orders": [{"task": {"go": haven}}]}) < 2.5
    assert 1 < speed({"orders": [None, {"task": "hold"}]}) < 2.5
    assert speed({"orders": [{"run": True}]}) > 3
    assert speed(np.full(8, urban.HOLD)) < 0.3
    assert speed(np.full(8, urban.GOAL + urban.RUN)) > 3


def test_the_constants_name_the_choices_that_the_mask_allows():
    observation, info = urban.gym_env(citizens=0).reset(seed=1)
    seen, mask = urban.unpack(observation), info["action_mask"][1]
    assert len(mask) == urban.FOLLOW + 2 * urban.RUN == urban.OTHER + 16 + urban.RUN
    assert list(mask[: urban.GOAL]) == [1, 1, 0, 0] + [1] * 9
    assert list(mask[urban.GOAL : urban.ITEM]) == list(seen["goals"]["present"])
    assert list(mask[urban.ITEM : urban.OTHER]) == list(seen["items"]["item"] > 0)
    assert not info["action_mask"][7][1:].any()


def test_a_citys_export_has_what_the_seat_sensed_under_fog(host):
    flags = ["--fast", "--json", "--set", "citizens=0", "--set", "time_limit_s=10", "--seed", 1]
    match = json.loads(host.run("match", "urban", "--bots", "beeline,squad", *flags))["match"]
    (recording,) = urban.recorded(host.run("export", match, "--seat", 0).splitlines())
    seen = urban.unpack(recording.observations)
    assert seen["own"]["part"][-1, :6].all() and not seen["others"]["hostile"].any()
    assert (recording.actions % urban.RUN >= urban.HEAD).any()
    chosen = np.take_along_axis(recording.action_masks, recording.actions[..., None], 2)
    assert chosen.all()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([""], "is empty"),
        (["a,b"], "line 1 is not JSON"),
        (['{"version":1,"moves":[]}'], "--seat N"),
        (['{"type":"tick"}'], "no `start` comes before it"),
        (['{"type":"start","game":"urban"}'], "starts urban, not motocross"),
        (['{"type":"start","game":"motocross","match":"m"}'], "cut short"),
    ],
)
def test_a_file_that_is_no_export_is_refused(lines, cause):
    with pytest.raises(ValueError, match=cause):
        motocross.recorded(lines)
