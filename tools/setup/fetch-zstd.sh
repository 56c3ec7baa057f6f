#!/usr/bin/env bash
# Usage: tools/setup/fetch-zstd.sh DIR
# Unpacks zstd's source into DIR for a cross build, unless it is there already. It comes from the
# Debian mirror that apt uses, and apt checks its signature. It needs no root, and leaves the
# system's own package lists alone.
set -euo pipefail
dir=$(realpath -m "${1:?usage: $0 DIR}")
[ ! -f "$dir/lib/zstd.h" ] || exit 0

# shellcheck disable=SC2016 # apt expands these
read -r mirror release < <(apt-get indextargets --no-release-info \
    --format '$(REPO_URI) $(RELEASE)' 'Component: main' | grep -m 1 -E '/debian/ [a-z]+$') || {
    echo "$0: apt knows no Debian mirror; unpack zstd's source into $dir yourself" >&2
    exit 1
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial parts "$(dirname "$dir")"
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" \
    >sources.list
apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/parts"
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
# apt downloads as a user of its own.
chmod 755 .
"${apt[@]}" update >&2
"${apt[@]}" source libzstd >log 2>&1 || {
    cat log >&2
    exit 1
}
mv -T libzstd-*/ "$dir"
