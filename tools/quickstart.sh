#!/usr/bin/env bash
# Installs what the build needs, builds sitb, generates the smallest tables and answers a position.
# The tables are of classic, the default, and of fairy, which `sitb uci` plays by.
set -euo pipefail
cd "$(dirname "$0")/.."

show() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

tools/setup/install-packages.sh build
[ -f build/CMakeCache.txt ] || cmake -S . -B build -G Ninja -DSITB_TESTS=OFF
cmake --build build --parallel "$(nproc)" --target sitb

show "build/sitb generate --men 4"
show "build/sitb generate --rules fairy --men 4"
show "echo uci | build/sitb uci"
show "build/sitb probe '4k3/8/8/8/8/8/R7/4K3 w'"
