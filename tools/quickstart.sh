#!/usr/bin/env bash
# Installs what the build needs, builds sitb, generates the smallest tables and answers a position.
set -euo pipefail
cd "$(dirname "$0")/.."

show() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

tools/install-packages.sh build
[ -f build/CMakeCache.txt ] || cmake -S . -B build -G Ninja -DSITB_TESTS=OFF
cmake --build build --parallel "$(nproc)" --target sitb

show "build/sitb generate --men 4"
show "build/sitb probe '4k3/8/8/8/8/8/R7/4K3 w'"
