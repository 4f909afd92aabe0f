"""Trains a motocross rider with Stable-Baselines3. It needs `pip install stable-baselines3`.

python3 examples/train_rider.py train rider.zip
python3 examples/train_rider.py ride rider.zip --track pines
python3 examples/train_rider.py ride rider.zip --track pines --server HOST:PORT
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import bastide

TRACKS = range(100, 116)
"""The seeds of the tracks that it learns on."""
FALL_COST = 2.0


def features(observation: NDArray[np.float32]) -> NDArray[np.float32]:
    """What matters for riding alone, each of about unit size."""
    seen = bastide.motocross.unpack(observation).reshape(1)[0]
    ahead = seen["ahead"][2:]
    own = [seen["speed_mps"] / 10, seen["drift_mps"], seen["roll"] * 2, seen["roll_rate"] / 2]
    own += [seen["pitch"] * 3, seen["yaw_rate"], seen["airborne"], seen["heading"] * 3]
    own += [2 * seen["left_m"] / seen["width_m"]]
    bearings = 2 * np.arctan2(ahead["left_m"], ahead["forward_m"])
    parts = [own, bearings, ahead["curvature"] * 20, ahead["slope"][:6] * 4]
    return np.concatenate(parts, dtype=np.float32).clip(-5, 5)


def controls(action: NDArray[np.float32]) -> list[float]:
    """The network steers, and has one pedal for both throttle and brake."""
    steer, pedal = action.tolist()
    return [steer, pedal + 0.3, -pedal - 0.3, 0.0]


class Training(gymnasium.Wrapper[Any, Any, Any, Any]):
    """A lap that ends at the first fall."""

    def __init__(self) -> None:
        super().__init__(bastide.motocross.gym_env(track=TRACKS, repeat=3))
        size = len(self.reset()[0])
        self.observation_space = gymnasium.spaces.Box(-5, 5, (size,))
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        observation, info = self.env.reset(seed=seed)
        return features(observation), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Any]:
        observation, metres, finished, truncated, info = self.env.step(controls(action))
        seen = bastide.motocross.unpack(observation)
        fell = bool(seen["crashed"] or seen["put_back"] or abs(seen["left_m"]) > seen["width_m"])
        reward = float(metres) / 10 - FALL_COST * fell
        # The finish line is no reason to expect less, so it only cuts the episode short.
        return features(observation), reward, fell, finished or truncated, info


def train(file: str, steps: int) -> None:
    env = make_vec_env(Training, n_envs=16, seed=1)
    shape = {"log_std_init": -1.0}
    model = PPO(
        "MlpPolicy",
        env,
        n_steps=256,
        batch_size=512,
        gamma=0.98,
        policy_kwargs=shape,
        seed=1,
        verbose=1,
        device="cpu",
    )
    model.learn(steps, log_interval=10).save(file)


def ride(file: str, track: str, server: str | None) -> None:
    model = PPO.load(file, device="cpu")

    def policy(observation: NDArray[np.float32]) -> list[float]:
        return controls(model.predict(features(observation), deterministic=True)[0])

    if server:
        account = bastide.Account(server, name="PPO rider")
        match = bastide.motocross.play_online(policy, account=account, track=track)
        score = match["seats"][0]["score"]
        race_ms = None if score is None else -score
    else:
        env, is_over = bastide.motocross.gym_env(track=track), False
        observation, info = env.reset(seed=1)
        while not is_over:
            observation, _, finished, truncated, info = env.step(policy(observation))
            is_over = finished or truncated
        race_ms = info["race_ms"]
    print(f"a lap of {track} in {race_ms / 1000:.2f} s" if race_ms else "it did not finish")


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a rider, or lets it ride a lap")
    parser.add_argument("task", choices=["train", "ride"])
    parser.add_argument("file")
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--track", default="pines")
    parser.add_argument("--server", metavar="HOST:PORT")
    args = parser.parse_args()
    torch.set_num_threads(1)
    if args.task == "train":
        train(args.file, args.steps)
    else:
        ride(args.file, args.track, args.server)


if __name__ == "__main__":
    main()
