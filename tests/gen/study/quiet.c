#include "gen/study/quiet.h"

#include "core/fen.h"
#include "tests/gen/study/tables.h"

static bool is_quiet(sit_position position) {
    sit_move_list list;
    for (position.to_move = SIT_WHITE; position.to_move <= SIT_BLACK; position.to_move++) {
        if (sit_in_check(&position))
            return false;
        sit_legal_moves(&position, &list);
        for (int i = 0; i < list.count; i++)
            if (sit_is_capture(&position, list.moves[i]))
                return false;
    }
    return true;
}

/* Rooks on both sides bring pins, and a rook on each kind of axis. */
Test(quiet, bitmaps_agree_with_the_legal_moves) {
    const char *endings[] = {"KRvK",   "KPvK",   "KRvKR",  "KSvKP",  "KRRvKR",
                             "KRNvKR", "KSPvKR", "KRFvKS", "KRPvKRN"};
    sit_pool *pool = pool_of(1);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        sit_scan scan;
        cr_assert_eq(sit_scan_open(&scan, material_of(endings[i]), pool, NULL), SIT_OK);
        size_t seen[2] = {0};
        for (uint32_t number = 7; number < scan.layout.chunks; number += scan.layout.chunks / 3) {
            sit_scan_chunk chunk = sit_scan_chunk_at(&scan, 0, number);
            sit_scan_placements(&chunk, SIT_WHITE, chunk.set[0]);
            memcpy(chunk.set[1], chunk.set[0], chunk.rows * sizeof(uint64_t));
            sit_scan_keep_quiet(&chunk, chunk.set[1]);
            for (size_t index = 0; index<64 * chunk.rows; index += chunk.rows> 4096 ? 101 : 1) {
                if (!(chunk.set[0][index / 64] >> index % 64 & 1))
                    continue;
                sit_position position = sit_position_at(chunk.layout, chunk.king, index, SIT_WHITE);
                bool quiet = chunk.set[1][index / 64] >> index % 64 & 1;
                seen[quiet]++;
                char fen[SIT_FEN_BYTES];
                if (quiet != is_quiet(position))
                    cr_assert_fail("%s", sit_fen_write_position(&position, fen));
            }
        }
        cr_expect(seen[0] && seen[1], "%s", endings[i]);
        sit_scan_close(&scan);
    }
    sit_pool_free(pool);
}
