/* A stand-in for Fathom that gives the results of our own tables in $SITB_PATH, and no roots.
 * When it is closed, it says what it was asked. */
#include "probe/sitb.h"

#include <stdio.h>
#include <stdlib.h>

static sitb_set *set;
static unsigned long long probes, digest;

bool tb_init(const char *path) {
    const sitb_options options = {.path = getenv("SITB_PATH"), .rules_name = "fairy"};
    return path && sitb_open(&options, &set, NULL) == SITB_OK;
}

void tb_free(void) {
    fprintf(stderr, "%llu probes with digest %llx\n", probes, digest);
    probes = digest = 0;
    sitb_close(set);
}

unsigned tb_probe_wdl_impl(uint64_t white, uint64_t black, uint64_t kings, uint64_t queens,
                           uint64_t rooks, uint64_t bishops, uint64_t knights, uint64_t pawns,
                           unsigned en_passant, bool white_to_move) {
    const sitb_position position = {white, black,   kings,
                                    rooks, knights, .side_to_move = !white_to_move};
    probes++;
    digest = (digest * 31 + white) * 31 + black;
    sitb_result result = SITB_UNKNOWN;
    if (queens || bishops || pawns || en_passant ||
        sitb_probe_result(set, &position, &result, NULL))
        return ~0U;
    return (unsigned)(2 + result - result / SITB_WIN);
}

unsigned tb_probe_root_impl(void) { return ~0U; }
