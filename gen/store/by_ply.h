/* A chunk's exits are found slice by slice but wanted ply by ply, so they wait here until the chunk
 * is done. */
#ifndef SIT_GEN_STORE_BY_PLY_H
#define SIT_GEN_STORE_BY_PLY_H

#include "gen/store/journal.h"

/* One thread's, and zeros at first. There is a chain of records for each outcome and ply. The links
 * lie apart from the records, so that those can be asked for ahead. */
typedef struct {
    size_t newest[2][SIT_CURSED_PLY + 1];
    int last_ply; /* the cursed one apart */
    uint64_t *words;
    size_t used, capacity;
    struct sit_chain_link *links; /* from 1 on */
    size_t count;
} sit_by_ply;

void sit_by_ply_release(sit_by_ply *waiting);

/* These return false if memory is short. Positions with no score count as losses at ply 0. */
bool sit_by_ply_add(sit_by_ply *waiting, const sit_kernels *kernels, const sit_sorted_slice *sorted,
                    uint32_t slice);
/* Empties it into a chunk's journals, and adds to the records that there are by outcome and ply. */
bool sit_by_ply_write(sit_by_ply *waiting, const sit_journals *journals, sit_color side,
                      uint32_t chunk, uint64_t records[2][SIT_CURSED_PLY + 1]);
/* The same for several that each have a section of the chunk, as if one had had them in turn. */
bool sit_by_ply_write_sections(sit_by_ply *waiting, size_t sections, const sit_journals *journals,
                               sit_color side, uint32_t chunk,
                               uint64_t records[2][SIT_CURSED_PLY + 1]);

#endif
