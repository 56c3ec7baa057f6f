#!/usr/bin/env bash
# Usage: tools/setup/install-npm-packages.sh
# Installs the packages of package-lock.json, which only the tests and the linters need.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Debian's npm conflicts with other builds of Node, which bring their own.
command -v npm >/dev/null || tools/setup/install-packages.sh node

if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
    npm ci --ignore-scripts
    cp package-lock.json node_modules/.installed-lock.json
fi
