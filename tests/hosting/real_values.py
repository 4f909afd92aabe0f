"""Hooks for schemathesis. Most requests are made to name things that exist, to get past a 404."""

import json
import os
import random

import schemathesis

REAL = json.loads(os.environ["REAL_VALUES"])
REAL_SHARE = 0.75
chance = random.Random(1)


def realistic(values, case):
    """A key of `REAL` is a name, which may follow a segment of the path, or the method and one."""
    segments = case.path.split("/")[::-1]
    scopes = [f"{case.method} {it} " for it in segments] + [f"{it} " for it in segments] + [""]
    for name in values:
        choices = next(filter(None, (REAL.get(f"{scope}{name}") for scope in scopes)), None)
        if choices and chance.random() < REAL_SHARE:
            value = chance.choice(choices)
            values[name] = [value.encode()] if name == "file" else value


@schemathesis.hook
def before_call(context, case, kwargs):
    for values in (case.path_parameters, case.query, case.body):
        if isinstance(values, dict):
            realistic(values, case)


@schemathesis.hook
def after_call(context, case, response):
    with open("answers", "a") as answers:
        print(case.method, case.path, response.status_code, file=answers)
