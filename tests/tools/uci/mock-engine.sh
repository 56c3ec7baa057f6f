#!/usr/bin/env bash
# Usage: mock-engine.sh MODE [WORD]...
# A UCI engine with one fault, which MODE names. It shows the words at `uci`.
mode=$1
shift
if [ "$mode" = flood ]; then
    seq -f 'info string %.0f' 50000
fi
search() {
    until read -r -t 0; do
        echo "info depth 1"
        sleep 0.1
    done
}
while read -r command _; do
    case $mode:$command in
    "exit-at-$command":*) exit 0 ;;
    "crash-at-$command":*) kill -KILL $$ ;;
    "close-at-$command":*) exec sleep 60 >&- ;;
    chatter:go | chatter-on:go | chatter-on:stop) search ;;
    chatter:stop) echo "bestmove K@e2" ;;
    stay:quit) exec sleep 60 ;;
    *:uci) printf 'info string <%s>\n' "$@" && echo uciok ;;
    *:isready) echo readyok ;;
    *:quit) exit 0 ;;
    esac
done
