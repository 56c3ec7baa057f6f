#!/usr/bin/env bash
# Usage: xboard.sh SITB TABLES
# Plays whole games in XBoard through UCI2WB, with the commands of docs/uci.md.
set -euo pipefail
PATH=$(dirname "$(realpath "$1")"):$PATH:/usr/games
SITB_PATH=$(realpath "${SITB_TEST_TABLES:-$2}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export SITB_PATH HOME=$work

fail() {
    tail -n 40 log >&2
    echo "$0: $1" >&2
    exit 1
}

# play FIRST SECOND. The clock is too long to matter, so the games are always the same.
play() {
    rm -f game.pgn
    timeout 300 xvfb-run -a xboard -variant sittuyin -xlegal -pieceNickNames PNSRFKpnsrfk \
        -fcp "$1" -scp "$2" -mg 1 -tc 60 -depth 4 -xponder -xanimate -soundMove "" -adjudicateDrawMoves 150 \
        -popupExitMessage false -saveGameFile game.pgn -debug -debugfile log ||
        fail "XBoard did not finish"
    ! grep -E 'sitb: error|Forfeit' log || fail "a move was refused"
    # Engines that do not know the position, or have no move in it, claim a stalemate.
    grep -E '^\{(.*mates?|.*resigns|X[bB]oard adjudication.*)\} ' game.pgn | grep -v stalemate ||
        fail "the game has no proper end"
    [ "$(grep -cE '<(first |second): move [KRNSF]@' log)" -eq 16 ] || fail "men are left in hand"
}

play 'uci2wb "sitb uci"' 'uci2wb "sitb uci"'
play fairy-stockfish 'uci2wb "sitb uci"'
echo 'option name UCI_Variant type combo default chess var sittuyin' >DefectiveEngineOptions.ini
play 'uci2wb "sitb uci"' 'uci2wb "sitb uci --engine fairy-stockfish"'
