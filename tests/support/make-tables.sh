#!/bin/sh
# Usage: make-tables.sh SITB DIR
# Makes the tables that the suites share, unless $SITB_TEST_TABLES names ready ones.
set -eu
sitb=$1
dir=$2

if [ -n "${SITB_TEST_TABLES:-}" ]; then
    exit 0
fi

# Tables left by another build would hide a fault in this one.
build=$(cksum <"$sitb")
if [ ! -f "$dir/build" ] || [ "$(cat "$dir/build")" != "$build" ]; then
    rm -rf "$dir"
    mkdir -p "$dir"
    echo "$build" >"$dir/build"
fi

for rules in classic fairy federation cutechess unlimited; do
    "$sitb" generate --dir "$dir" --rules "$rules" --men 4
done
