/* A counted ending at fresh clocks, where its DTM does not tell all: the move rule may end before
 * the count does, or the attacker may promote into another limit before that starts. Most mates are
 * too short for either to matter, and the prober is asked about the rest. */
#ifndef SIT_GEN_BULK_FRESH_H
#define SIT_GEN_BULK_FRESH_H

#include "probe/set.h"

/* The prober's cache. With five men, two plies from a chunk's positions reach more than 16 MB. */
static inline size_t sit_fresh_cache_bytes(sit_material material) {
    return (size_t)(sit_material_men(material) < 5 ? 16 : 96) << 20;
}

typedef struct {
    sit_set *set;
    const sit_layout *layout; /* canonical */
    const int *king;
    sit_color side;
} sit_fresh_chunk;

/* These take a chunk's DTM scores. The first turns them into results; the second, for the attacker,
 * into the mates that the count to come allows. */
sit_status sit_fresh_results(sit_fresh_chunk chunk, sit_score *scores, sit_error *error);
sit_status sit_fresh_mates(sit_fresh_chunk chunk, sit_score *scores, sit_error *error);

typedef struct {
    int move_rule_plies;
    const sit_table *file; /* the ending's DTH, or NULL if nothing restarts its clock */
    sit_decoder *decoder;
    sit_chunk_delays *delays;
} sit_delays_reader;

/* Turns a chunk's DTM scores into the mates that the move rule allows from a halfmove clock of 0,
 * and draws. It asks no prober. */
sit_status sit_fresh_clock(sit_fresh_chunk chunk, sit_delays_reader reader, sit_score *scores,
                           sit_error *error);

#endif
