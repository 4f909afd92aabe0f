#!/usr/bin/env bash
# Is an imitation of a persona given that persona's type? Personas play, three accounts of each are
# imitated, the imitations play on other ground, and the default models type them.
# BASTIDE names the program.
set -euo pipefail
BASTIDE_DATA=$(mktemp -d)
export BASTIDE_DATA DATABASE_URL='' RUST_LOG=error
trap 'rm -r "$BASTIDE_DATA"' EXIT
bastide() { command "${BASTIDE:-bastide}" "$@"; }

# The game, its personas, the option that names the ground, two of those, and further settings.
trial() {
    local game=$1 personas=$2 ground=$3 home=$4 away=$5 twins=() persona copy
    shift 5
    bastide match "$game" --bots "$personas" --copies 3 --fast --seed 1 --set "$ground=$home" "$@" >/dev/null
    for copy in "" " 2" " 3"; do
        for persona in ${personas//,/ }; do
            twins+=("imitation:$BASTIDE_DATA/$persona${copy# }.json")
            bastide train imitate --player "$persona$copy" -o "${twins[-1]#*:}" >/dev/null
        done
    done
    bastide match "$game" --bots "$(IFS=,; echo "${twins[*]}")" --fast --parallel 1 --seed 11 --set "$ground=$away" "$@" >/dev/null
    # The first match seats them in the order given.
    bastide sql --format csv "SELECT p.name FROM seats s JOIN players p ON p.id = s.player_id
        WHERE match_id = (SELECT match_id FROM match_results WHERE game = '$game' AND bot_name = 'imitation'
                          ORDER BY started_at LIMIT 1) ORDER BY seat" | tr -d '\r' | tail -n +2 >"$BASTIDE_DATA/seated"
    bastide types classify --game "$game" --json >"$BASTIDE_DATA/types"
    local right=0 at=0 wanted name type
    IFS=, read -ra wanted <<<"$personas"
    while read -r name; do
        type=$(grep -F "\"player\":\"$name\"" "$BASTIDE_DATA/types" | cut -d '"' -f 8)
        persona=${wanted[at++ % ${#wanted[@]}]}
        echo "$game: an imitation of $persona is typed $type"
        if [[ $type == "$persona" ]]; then right=$((right + 1)); fi
    done <"$BASTIDE_DATA/seated"
    echo "$game: $right of $at"
}

trial urban killer,achiever,explorer,socialiser map ashford 7 --games 2 --set scenario=roam --set citizens=200
trial motocross cruiser,racer,daredevil,bruiser track 7 8 --games 3
