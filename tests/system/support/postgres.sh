# A throw-away Postgres on the port $1. It prints a line when it is ready, and lives until its input ends.
set -e
for folder in /usr/lib/postgresql/*/bin; do PATH=$PATH:$folder; done
command -v initdb >/dev/null || { echo "Postgres's initdb was not found: install Postgres" >&2; exit 1; }
data=$(mktemp -d)
as=
# Postgres refuses to run as root.
if [ "$(id -u)" = 0 ]; then
    chown postgres "$data"
    as="setpriv --reuid postgres --regid postgres --clear-groups"
fi
trap '$as pg_ctl -D "$data" -m immediate stop >/dev/null; rm -rf "$data"' EXIT
$as initdb -D "$data" -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
$as pg_ctl -D "$data" -w -l "$data/log" \
    -o "-p $1 -k $data -c listen_addresses=127.0.0.1 -c max_connections=500" start >/dev/null
echo ready
read -r _ || true
