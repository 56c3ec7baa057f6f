#!/usr/bin/env bash
# Usage: cache_mutants.sh SOURCE_DIR CC LIBSITB_A
# Shows that cache_model.c can fail: it must find wrong scores with any one guard taken out.
set -euo pipefail
source_dir=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/probe"

while read -r edit; do
    for file in block_cache.c block_cache.h; do
        sed "$edit" "$source_dir/probe/$file" >"$work/probe/$file"
    done
    "$2" -std=c11 -DNDEBUG -I "$work" -I "$source_dir" "$source_dir/tests/probe/cache_model.c" \
        "$3" -lxxhash -o "$work/mutant"
    found=$("$work/mutant") || true
    echo "$edit: $found"
    [[ $found =~ which\ [1-9][0-9]*\ wrong ]]
done <<'EDITS'
/atomic_thread_fence(memory_order_release)/d
/sit_score found =/,/fence/{/fence/d}
/size_t bytes = coded/,/fence/{/fence/d}
s/NONE && sit_block_cache_age(cache, entry) <= cache->lap/NONE/
s/bytes && sit_block_cache_age(cache, entry) <= cache->lap/bytes/
/fence/!s/memory_order_release/memory_order_relaxed/
/fence/!s/memory_order_acquire/memory_order_relaxed/
EDITS
