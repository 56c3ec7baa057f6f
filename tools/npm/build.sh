#!/usr/bin/env bash
# Builds sitb.wasm and gathers the licences; `npm pack` runs this. $ZSTD_SOURCE may name an unpacked
# release of zstd, and $WASI_SYSROOT a wasi-libc other than Debian's.
set -euo pipefail
# npm pack's own output is the name of the package.
exec >&2
cd "$(dirname "$0")/../.."
package=tools/npm
zstd=${ZSTD_SOURCE:-build-wasm/zstd}

version=$(node -p "require('./$package/package.json').version")
grep -qF "project(sitb VERSION $version " CMakeLists.txt || {
    echo "$0: package.json and CMakeLists.txt disagree on the version"
    exit 1
}

tools/setup/install-packages.sh wasm
tools/setup/fetch-zstd.sh "$zstd"
# xxhash.h is copied, since the other headers beside it are not for WebAssembly.
xxhash=$(pkg-config --variable=includedir libxxhash)/xxhash.h
install -D -m 644 "$xxhash" build-wasm/include/xxhash.h

# shellcheck disable=SC2046 # the lines are patterns
mapfile -t sources < <(
    comm -23 <(printf '%s\n' $(<tools/binding/sources.txt) | grep '\.c$' | sort) \
        <(printf '%s\n' $(sed 's|^|tables/|' tables/writing.txt) tables/os/{posix,windows}.c |
            sort)
)
exports=(malloc free sitb_{status_name,rules_name,most_men,look_again}
    binding_{open,probe,result,line,list})

clang --target=wasm32-wasi --sysroot="${WASI_SYSROOT:-/usr}" -std=c11 -Os -flto -DNDEBUG \
    -D_GNU_SOURCE -DSIT_VERSION="\"$version\"" -DXXH_INLINE_ALL -DZSTD_STRIP_ERROR_STRINGS \
    -DZSTD_TRACE=0 -DHUF_FORCE_DECOMPRESS_X1 -DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT \
    -I. -Ibuild-wasm/include -I"$zstd/lib" "${sources[@]}" $package/host.c \
    "$zstd"/lib/common/{entropy_common,error_private,fse_decompress,zstd_common}.c \
    "$zstd"/lib/decompress/*.c \
    -mexec-model=reactor -Wl,--stack-first,-z,stack-size=1048576,--strip-all \
    -Wl,--allow-undefined-file=<(printf '%s\n' host_{size,stamp,read,list}) \
    "${exports[@]/#/-Wl,--export=}" -o $package/sitb.wasm

cp LICENSE $package/LICENSE
cp docs/javascript.md $package/README.md
{
    echo "sitb.wasm holds code of zstd, xxHash, wasi-libc and musl, under these licences."
    printf '\n==== zstd\n\n'
    cat "$zstd/LICENSE"
    printf '\n==== xxHash\n\n'
    sed '/\*\//q' "$xxhash"
    printf '\n==== wasi-libc\n\n'
    cat "${WASI_SYSROOT:-/usr}/share/doc/wasi-libc/copyright"
} >$package/THIRD-PARTY-LICENSES
