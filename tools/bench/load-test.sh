#!/usr/bin/env bash
# Usage: tools/bench/load-test.sh DIR MATERIAL...
# Starts `sitb serve` on DIR, and has wrk ask it for full answers to random legal positions of the
# endings. Prints the rate, the 99th percentile, the errors and the server's peak memory, and fails
# if there was an error. The variables below change the settings.
set -euo pipefail

: "${SITB:=build/sitb}" "${RULES:=classic}" "${CACHE:=256M}"
: "${DURATION:=30s}" "${CONNECTIONS:=64}" "${POSITIONS:=200000}"

if [ $# -lt 2 ]; then
    echo "Usage: $0 DIR MATERIAL..." >&2
    exit 2
fi
tables=(--dir "$1" --rules "$RULES")
shift

work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# Prints FENs with each ending's men on random squares, legal or not, and either side to move.
scatter() {
    awk -v count="$POSITIONS" -v names="$*" 'BEGIN {
        srand(1)
        endings = split(names, name, " ")
        for (n = 0; n < count; n++) {
            split(name[n % endings + 1], side, "v")
            men = side[1] tolower(side[2])
            split("", board)
            for (i = 1; i <= length(men); i++) {
                do square = int(rand() * 64); while (square in board)
                board[square] = substr(men, i, 1)
            }
            fen = ""
            gap = 0
            for (square = 0; square < 64; square++) {
                man = square in board ? board[square] : ""
                gap += man == ""
                if (man != "" || square % 8 == 7) {
                    fen = fen (gap ? gap : "") man (square % 8 == 7 && square < 63 ? "/" : "")
                    gap = 0
                }
            }
            print fen, rand() < 0.5 ? "w" : "b"
        }
    }'
}

# This fails if a table is missing, and spells the names as scatter() needs them.
endings=$("$SITB" stats --json "${tables[@]}" "$@" | sed 's/^{"material": "\([A-Za-z]*\)".*/\1/')

# The illegal positions earn status 2. Finished games are left out too, as they have no moves.
scatter "${endings//$'\n'/ }" |
    { "$SITB" probe --brief "${tables[@]}" --batch - 2>/dev/null || [ $? -eq 2 ]; } |
    sed -n '/"game_over": false/ { s/^{"fen": "\([^"]*\)".*/\1/; s/\[]//; s/ /_/g; p }' >"$work/fens"
if [ ! -s "$work/fens" ]; then
    echo "$0: every position of these endings is a finished game" >&2
    exit 1
fi

cat >"$work/requests.lua" <<'LUA'
local requests, sent = {}, 0
function init(arguments)
    for fen in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", "/sittuyin?fen=" .. fen)
    end
end
function request()
    sent = sent + 1
    return requests[sent % #requests + 1]
end
function done(summary, latency)
    local e = summary.errors
    print(string.format("rate:            %.0f answers a second", summary.requests / summary.duration * 1e6))
    print(string.format("99th percentile: %.1f ms", latency:percentile(99) / 1000))
    print(string.format("errors:          %d", e.connect + e.read + e.write + e.status + e.timeout))
end
LUA

mkfifo "$work/url"
"$SITB" serve --port 0 --cache "$CACHE" "${tables[@]}" >"$work/url" &
server=$!
read -r url <"$work/url"
wrk --threads 1 --connections "$CONNECTIONS" --duration "$DURATION" --script "$work/requests.lua" \
    "$url" -- "$work/fens" | tee "$work/report"
echo "positions:       $(wc -l <"$work/fens")"
awk -v cache="$CACHE" '/^VmHWM/ { printf "peak memory:     %.0f MiB, with --cache %s\n", $2 / 1024, cache }' \
    "/proc/$server/status"
grep -qx 'errors: *0' "$work/report"
