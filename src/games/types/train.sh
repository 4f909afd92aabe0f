#!/usr/bin/env bash
# Trains the default models of player types: personas play over QUIC, and their logs are learned.
# BASTIDE names the program. The matches are kept in DIR, if one is given, for `types evaluate`.
set -euo pipefail
models=$(dirname "$0")
export BASTIDE_DATA="${1:-$(mktemp -d)}" DATABASE_URL=
(($#)) || trap 'rm -r "$BASTIDE_DATA"' EXIT
bastide() { command "${BASTIDE:-bastide}" "$@"; }
play() { bastide match "$@" >/dev/null; }

play carcassonne --bots builder,farmer,invader,blocker --games 100 --seed 1000
seed=2000
for pair in builder,farmer builder,invader builder,blocker farmer,invader farmer,blocker invader,blocker; do
    play carcassonne --bots $pair --games 20 --seed $((seed += 100))
done
race() { play motocross --bots cruiser,racer,daredevil,bruiser --fast "$@"; }
race --copies 2 --set track=meadow --games 4 --seed 2700
race --copies 2 --set track=canyon --games 4 --seed 2800
race --copies 2 --set track=pines --games 4 --seed 2900
race --copies 2 --set 'track={seed}' --games 3 --seed 101
race --copies 2 --set 'track={seed}' --games 16 --seed 108
# In a small field riders meet less, and that must not make them unknown.
race --set 'track={seed}' --games 4 --seed 104

seed=3400
for setting in "millbrook 10 200 2" "millbrook 3 0 4" "101 5 0 4" "102 3 0 4" "103 10 0 2"; do
    read -r map copies citizens games <<<"$setting"
    play urban --bots killer,achiever,explorer,socialiser --copies "$copies" --games "$games" --fast \
        --set scenario=roam --set map="$map" --set citizens="$citizens" --seed $((seed += 100))
done

for game in carcassonne motocross urban; do
    bastide types train --game $game --by-bot -o "$models/$game.json" \
        --note "Trained on bot personas, not on people: it tells which persona a player is most like."
done
