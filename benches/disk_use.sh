#!/bin/sh
# Prints the KiB by which each kind of match grows a database: an SQLite file in a scratch folder, or the
# empty Postgres database that DATABASE_URL names. BASTIDE names the program.
set -eu
data=$(mktemp -d)
trap 'rm -rf "$data"' EXIT
bastide() { command "${BASTIDE:-bastide}" "$@" --data "$data"; }
size() {
    case ${DATABASE_URL:-} in
        postgres*) query="SELECT pg_database_size(current_database())" ;;
        *) query="SELECT page_count * page_size FROM pragma_page_count, pragma_page_size" ;;
    esac
    bastide sql "$query" --format csv | tail -n 1
}
measure() {
    name=$1 count=$2
    shift 2
    # The first match also stores the accounts, and the track or the map.
    bastide match "$@" >/dev/null 2>&1
    before=$(size)
    bastide match "$@" --games "$count" >/dev/null 2>&1
    echo "$name: $((($(size) - before) / count / 1024)) KiB"
}

measure "a duel of Carcassonne" 100 carcassonne --bots random,random
measure "a race of 8 over 3 laps" 8 motocross --fast --bots line --copies 8
measure "an escort" 8 urban --fast --bots squad,squad,squad
measure "ten minutes of 8 roamers" 2 urban --fast --set scenario=roam --set time_limit_s=600 --bots explorer --copies 8
