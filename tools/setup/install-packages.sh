#!/usr/bin/env bash
# Usage: tools/setup/install-packages.sh GROUP...
# Installs what is missing of these groups of tools/setup/packages.txt, as root or through sudo.
set -euo pipefail

wanted=()
for group in "$@"; do
    packages=$(sed -n "s/^$group //p" "$(dirname "$0")/packages.txt")
    if [ -z "$packages" ]; then
        echo "$0: packages.txt has no group '$group'" >&2
        exit 2
    fi
    for package in $packages; do
        wanted+=("$package")
    done
done

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The equivalents of these are needed:" >&2
    echo "  ${wanted[*]}" >&2
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) != *[ih]i* ]]; then
        missing+=("$package")
    fi
done
if [ ${#missing[@]} -eq 0 ]; then
    exit 0
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "$0: there is no sudo; as root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}" >&2
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
