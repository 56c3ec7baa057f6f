#!/usr/bin/env bash
# Usage: tests/robust/aarch64.sh [ENDING...]
# Cross-builds for aarch64 and shows, under qemu-user, that it writes the same bytes as build/sitb
# and gives the same answers. It needs Debian, and `tools/setup/install-packages.sh cross`. The arm64
# libraries are unpacked in build-aarch64, and nothing is installed.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ $# -gt 0 ] || set -- KRvKR KRRvK KRvKP KNvK KSvK
work=$PWD/build-aarch64
root=$work/root

fetch_libraries() {
    mkdir -p "$work"/apt/{lists,archives}/partial
    touch "$work/apt/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$work/apt" -o Dir::Cache="$work/apt"
        -o Dir::State::status="$work/apt/status")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends \
        libzstd-dev libxxhash-dev libjansson-dev libicu-dev libinih-dev libmicrohttpd-dev nettle-dev
    for package in "$work"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$root.part"
    done
    mv "$root.part" "$root"
}

[ -d "$root" ] || fetch_libraries
export PKG_CONFIG_SYSROOT_DIR=$root
export PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig
cmake -S . -B "$work" -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_SYSROOT="$root" \
    -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$root/usr/lib/aarch64-linux-gnu" \
    -DSITB_TESTS=OFF -DSITB_LTO=OFF -DSITB_WERROR=ON >/dev/null
cmake --build "$work" --target sitb
aarch64-linux-gnu-gcc --sysroot="$root" -I "$work/include" tests/fixtures/documented_calls.c \
    "$work/libsitb.a" -lzstd -lxxhash -o "$work/program"

arm() { qemu-aarch64 -L "$root" "$@"; }

rm -rf "$work/tables"
for rules in classic fairy; do
    build/sitb generate --rules $rules --dir "$work/tables/native" "$@"
    arm "$work/sitb" generate --rules $rules --dir "$work/tables/arm" "$@"
    same=(--rules "$rules" --dir "$work/tables/native")
    cmp <(build/sitb verify --hashes "${same[@]}") <(arm "$work/sitb" verify --hashes "${same[@]}")
    grep -oP '[^\t]*/[^\t]*' tests/data/positions.tsv >"$work/fens"
    # Status 3 only says that some of the positions are of other endings.
    build/sitb probe "${same[@]}" --batch "$work/fens" >"$work/native.json" 2>/dev/null || [ $? = 3 ]
    arm "$work/sitb" probe "${same[@]}" --batch "$work/fens" >"$work/arm.json" 2>/dev/null ||
        [ $? = 3 ]
    cmp "$work/native.json" "$work/arm.json"
    echo "$rules: $(grep -vc '"category": "unknown"' "$work/arm.json") whole answers are the same"
done
diff -r "$work/tables/native" "$work/tables/arm"
arm "$work/program" tests/fixtures/v1
echo "$(find "$work/tables/arm" -type f | wc -l) files are the same"
