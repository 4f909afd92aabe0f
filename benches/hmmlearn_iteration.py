"""The baseline of `bastide bench hmm`: hmmlearn's CPU time for one iteration of Baum-Welch.

    pip install hmmlearn==0.3.3
    python3 benches/hmmlearn_iteration.py players.csv 8 10

It trains one model for each label of the CSV file, with that many states, for that many iterations,
on one thread, and prints a line of JSON. Reading the file is not timed.
"""

import csv
import json
import sys
import time
from collections import defaultdict

import hmmlearn
import numpy
from hmmlearn.hmm import CategoricalHMM
from threadpoolctl import threadpool_limits


def read(path: str) -> tuple[list[list[list[int]]], int]:
    """Each label's sequences, and the number of symbols."""
    csv.field_size_limit(2**31 - 1)
    symbols: dict[str, int] = {}
    labels: defaultdict[str, list[list[int]]] = defaultdict(list)
    with open(path, newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            actions = [
                symbols.setdefault(action, len(symbols)) for action in row["actions"].split()
            ]
            if actions:
                labels[row["label"]].append(actions)
    return list(labels.values()), len(symbols)


def seconds(sequences: list[list[int]], symbols: int, states: int, iterations: int) -> float:
    """The CPU time that training one model takes."""
    column = numpy.concatenate(sequences).reshape(-1, 1)
    model = CategoricalHMM(
        n_components=states,
        n_features=symbols,
        n_iter=iterations,
        tol=-numpy.inf,
        implementation="scaling",  # the quicker of its two
        random_state=0,
    )
    began = time.process_time()
    model.fit(column, [len(sequence) for sequence in sequences])
    return time.process_time() - began


def main(path: str, states: int, iterations: int) -> None:
    labels, symbols = read(path)
    with threadpool_limits(1):
        total = sum(seconds(sequences, symbols, states, iterations) for sequences in labels)
    print(json.dumps({"version": hmmlearn.__version__, "cpu_s": total / iterations}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
