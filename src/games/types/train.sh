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
for track in meadow canyon pines 101 102 103 104 105; do
    play motocross --bots cruiser,racer,daredevil,bruiser --copies 2 --games 4 --fast \
        --set track=$track --seed $((seed += 100))
done
for setting in "millbrook 10" "millbrook 10" "millbrook 3" "101 10" "102 5" "103 3"; do
    read -r map copies <<<"$setting"
    play urban --bots killer,achiever,explorer,socialiser --copies "$copies" --games 2 --fast \
        --set scenario=roam --set map="$map" --set citizens=200 --seed $((seed += 100))
done

for game in carcassonne motocross urban; do
    bastide types train --game $game --by-bot -o "$models/$game.json" \
        --note "Trained on bot personas, not on people: it tells which persona a player is most like."
done
