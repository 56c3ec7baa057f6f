/* What a file's header says of its vote. */
#ifndef SIT_TABLES_CODEC_JURY_H
#define SIT_TABLES_CODEC_JURY_H

#include "tables/codec/bytes.h"

enum { SIT_NEAREST_BACK = 16, SIT_FURTHEST_BACK = (1 << 18) - SIT_NEAREST_BACK };
enum { SIT_MAX_VOTERS = 24, SIT_MAX_WITNESSES = 9 };

/* Who guesses a position's symbol, as distances back in the order of coding. See
 * tables/codec/vote.h. */
typedef struct {
    bool fine; /* it has the most voters, witnesses and contexts, and is several times slower */
    uint32_t back[SIT_MAX_VOTERS][2];
    uint32_t witness[SIT_MAX_WITNESSES];
} sit_jury;

static inline int sit_jury_voters(bool fine) { return fine ? SIT_MAX_VOTERS : 6; }
static inline int sit_jury_witnesses(bool fine) { return fine ? SIT_MAX_WITNESSES : 3; }

int sit_vote_contexts(const sit_jury *jury);
void sit_jury_put(const sit_jury *jury, sit_buffer *out);
sit_jury sit_jury_get(sit_reader *in);

#endif
