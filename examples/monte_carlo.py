"""A Monte Carlo search for Carcassonne, on the Python package's forward model.

python3 examples/monte_carlo.py --games 100           against `greedy`, with no server
python3 examples/monte_carlo.py --server HOST:PORT    online
"""

import argparse
from typing import Any

import bastide
from bastide.carcassonne import Game

PLAY_OUTS = 1000
"""For each round of a move's search."""


def search(game: Game) -> int:
    """Plays random games after each move, drops the worse half of the moves, and repeats."""
    seat, margins = game.turn, dict.fromkeys(game.legal(), 0.0)
    while len(margins) > 1:
        times = PLAY_OUTS // len(margins) + 1
        for action in margins:
            for _ in range(times):
                # A copy for each play-out, since the next tile is not known either.
                future = game.copy()
                future.play(action)
                scores = future.play_out()
                margins[action] += scores.pop(seat) - max(scores)
        best = sorted(margins, key=margins.__getitem__, reverse=True)
        margins = {action: margins[action] for action in best[: len(best) // 2]}
    return next(iter(margins))


def policy(observation: Any, info: dict[str, Any]) -> int:
    return search(info["game"])


def main() -> None:
    parser = argparse.ArgumentParser(description="A Monte Carlo search for Carcassonne")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--opponent", default="greedy")
    parser.add_argument("--server", metavar="HOST:PORT")
    args = parser.parse_args()
    if args.server:
        account = bastide.Account(args.server, name="Monte Carlo")
        bastide.carcassonne.go_online(policy, account, with_info=True, max_seats=4)
        return
    env, wins = bastide.carcassonne.gym_env(args.opponent), 0
    for seed in range(args.games):
        env.reset(seed=seed)
        is_over = False
        while not is_over:
            _, reward, is_over, _, info = env.step(search(env.game()))
        wins += reward > 0
        print(f"seat {info['seat']}: {info['scores']}", flush=True)
    print(f"won {wins} of {args.games} against {args.opponent}")


if __name__ == "__main__":
    main()
