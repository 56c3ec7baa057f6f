#!/usr/bin/env bash
# Usage: check.sh SOURCE_DIR BUILD_DIR
# Installs a finished build, moves it, and uses it in each of the ways that the docs offer.
set -euo pipefail
source_dir=$1
build_dir=$2
consumer=$source_dir/tests/install/consumer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "check.sh: line $LINENO failed" >&2' ERR
cd "$work"

fen='7k/8/6K1/8/8/8/8/R7 w'
probes() {
    [ "$("$1" tables "$fen")" = win ]
}

cmake --install "$build_dir" --prefix "$work/first" >/dev/null
mv first prefix
prefix=$work/prefix
sitb=$prefix/bin/sitb
libdir=$(dirname "$(find "$prefix" -name libsitb.a)")
"$sitb" generate --dir tables KRvK

# The shared library has a soname, and exports the header's functions and nothing else.
readelf -d "$libdir/libsitb.so" | grep 'SONAME.*libsitb\.so\.[0-9]' >/dev/null
diff <(nm -D --defined-only --format=just-symbols "$libdir/libsitb.so" | sort) \
    <(sed -n 's/^SITB_API .*[ *]\(sitb_[a-z_]*\)(.*/\1/p' "$prefix/include/sitb.h" | sort)

# pkg-config, from C99 and from C++.
export PKG_CONFIG_PATH=$libdir/pkgconfig
read -ra shared < <(pkg-config --cflags --libs sitb)
read -ra static < <(pkg-config --cflags --libs --static sitb)
[ "$(realpath "$(pkg-config --variable=includedir sitb)")" = "$(realpath "$prefix/include")" ]
strict=(-Wall -Wextra -pedantic -Werror)
cc -std=c99 "${strict[@]}" "$consumer/main.c" -static "${static[@]}" -o as_c
c++ -std=c++11 "${strict[@]}" -x c++ "$consumer/main.c" "${shared[@]}" -o as_cxx
probes ./as_c
LD_LIBRARY_PATH=$libdir probes ./as_cxx

# The drop-in, with no other flag, exports the same functions.
cp "$build_dir"/dropin/sitb.[ch] "$consumer/main.c" .
cc -c sitb.c
cc -I. main.c sitb.o -lzstd -pthread -o dropped_in
probes ./dropped_in
diff <(nm -g --defined-only --format=just-symbols sitb.o | sort) \
    <(nm -D --defined-only --format=just-symbols "$libdir/libsitb.so" | sort)

# find_package.
cmake -S "$consumer" -B found -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build found >/dev/null
probes found/with_sitb
probes found/with_static

# FetchContent, from the working tree, where pkg-config knows only the library's own dependencies.
mkdir pc
for package in libzstd libxxhash; do
    cp "$(pkg-config --variable=pcfiledir $package)/$package.pc" pc
done
PKG_CONFIG_LIBDIR=$work/pc cmake -S "$consumer" -B fetched -G Ninja -DSITB_GIT=unused \
    -DFETCHCONTENT_SOURCE_DIR_SITB="$source_dir" >/dev/null
cmake --build fetched >/dev/null
probes fetched/with_sitb

# The man page has every command and option, and the shell completes them.
# shellcheck source=tools/cli/completion.bash
source "$prefix/share/bash-completion/completions/sitb"
completions() {
    COMP_WORDS=("$sitb" "$@")
    COMP_CWORD=$#
    _sitb "$sitb" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
[ "$(completions pr)" = probe ]
[ "$(completions probe --b)" = '--brief --batch' ]
[ "$(completions probe --rules f)" = 'fairy federation' ]
man_page=$(tr -d '\134' <"$prefix/share/man/man1/sitb.1")
for command in $(completions ''); do
    [[ $command != -* ]] || continue
    for word in "sitb $command" $(completions "$command" --); do
        if [[ $man_page != *"$word"* ]]; then
            echo "docs/sitb.1.scd lacks $word, of sitb $command" >&2
            exit 1
        fi
    done
done

# The Debian package.
cpack --config "$build_dir/CPackConfig.cmake" -B package >/dev/null
dpkg-deb --field package/sitb_*.deb Depends | grep libzstd1 >/dev/null
dpkg-deb --extract package/sitb_*.deb unpacked
unpacked/usr/bin/sitb probe --dir tables --json "$fen" | grep '"category": "win"' >/dev/null
