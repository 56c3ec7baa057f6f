#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh BUILD SECONDS [TARGET]...
# Runs each target, or all, for so long. BUILD is a build directory with SITB_FUZZ on. What the
# targets learn is kept in BUILD/corpus, and an input that fails is left in BUILD/findings.
set -euo pipefail
build=$1
seconds=$2
shift 2
here=$(dirname "$0")
export SITB_TEST_TABLES=${SITB_TEST_TABLES:-$build/test-tables}
[ $# -gt 0 ] || set -- table parts fen moves names pgn rule_file uci

# A line of a seed file is one input, with the escapes of printf.
write_seeds() {
    local number=0 line
    while IFS= read -r line; do
        number=$((number + 1))
        printf '%b' "$line" >"$2/seed-$number"
    done <"$here/seeds/$1.txt"
}

mkdir -p "$build/findings"
for target in "$@"; do
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    if [ "$target" = table ]; then
        # Only five men have blocks of the largest sizes.
        five=$build/corpus/five-men
        "${SITB:-$build/sitb}" generate --dir "$five:$SITB_TEST_TABLES" --rules fairy KNNvKR 2>/dev/null
        "$build/tests/fuzz_table_seeds" "$corpus" "$five"/fairy/KNNvKR.* "$here"/../fixtures/v[12]/*/K* \
            "$SITB_TEST_TABLES"/fairy/{KRvK,KSvK,KPvK,KRRvK,KRvKR,KRvKP,KSSvK}.{wdl,dtm} \
            "$SITB_TEST_TABLES"/fairy/{KRvKR,KRvKP}.dtz \
            "$SITB_TEST_TABLES"/federation/{KPvK,KRRvK,KSFvK}.dth "$SITB_TEST_TABLES"/federation/KSPvK.dtr
        longest=32768
    elif [ "$target" = parts ]; then
        cp "$here"/../fixtures/v3/*/K*P* "$corpus"
        longest=131072
    else
        write_seeds "$target" "$corpus"
        longest=8192
    fi
    log=$build/findings/$target.log
    if ! "$build/tests/fuzz_$target" -max_total_time="$seconds" -max_len=$longest -timeout=10 \
        -malloc_limit_mb=64 -artifact_prefix="$build/findings/$target-" "$corpus" 2>"$log"; then
        tail -n 60 "$log"
        exit 1
    fi
    echo "$target: $(grep DONE "$log")"
done
