/* Fathom, the prober of Syzygy tables, loaded from a ready-built shared library. Rooks, knights and
 * kings move as in chess, so it answers for endings of those alone. */
#ifndef SIT_TOOLS_BENCH_COMPARE_FATHOM_H
#define SIT_TOOLS_BENCH_COMPARE_FATHOM_H

#include "tools/bench/probes.h"

typedef struct {
    bool (*init)(const char *path);
    void (*release)(void);
    /* What its header's inline calls go to. The bitboards are white, black, kings, queens, rooks,
     * bishops, knights and pawns. */
    unsigned (*result)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                       uint64_t, unsigned en_passant, bool white_to_move);
    unsigned (*root)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                     unsigned halfmove, unsigned en_passant, bool white_to_move, unsigned *moves);
} fathom;

/* `path` is absolute. The library stays loaded. */
sit_status fathom_load(const char *path, fathom *library, sit_error *error);

/* `library` is a fathom whose init() has been called. */
bench_probe fathom_probe_result, fathom_probe_root;

#endif
