#!/usr/bin/env bash
# Usage: mock-engine.sh MODE [WORD]...
# A UCI engine with one fault, which MODE names. It shows the words at `uci`.
mode=$1
shift
if [ "$mode" = flood ]; then
    seq -f 'info string %.0f' 50000
fi
while read -r command _; do
    case $mode:$command in
    "exit-at-$command":*) exit 0 ;;
    "crash-at-$command":*) kill -KILL $$ ;;
    "close-at-$command":*) exec sleep 60 >&- ;;
    stay:quit) exec sleep 60 ;;
    *:uci) printf 'info string <%s>\n' "$@" && echo uciok ;;
    *:isready) echo readyok ;;
    *:quit) exit 0 ;;
    esac
done
