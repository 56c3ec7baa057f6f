#!/usr/bin/env bash
# Usage: tools/test.sh [--slow] [CMAKE-OPTION]...
# Installs what the tests need, builds everything and runs them. --slow adds the slow suites.
set -euo pipefail
cd "$(dirname "$0")/.."

selection=(--label-exclude slow)
if [ "${1:-}" = --slow ]; then
    selection=()
    tools/setup/install-packages.sh slow
    shift
fi

tools/setup/install-packages.sh build test
tools/setup/install-npm-packages.sh
generator=(-G Ninja)
[ ! -f build/CMakeCache.txt ] || generator=()
cmake -S . -B build "${generator[@]}" -DSITB_TESTS=ON "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "${selection[@]}"
