/* The values of --from: FENs, and files of FENs, EPD or PGN. */
#ifndef SIT_TOOLS_GENERATE_SOURCES_H
#define SIT_TOOLS_GENERATE_SOURCES_H

#include "gen/jobs/goal.h"

/* Fill `rules`, and the rest with zeros. */
typedef struct {
    const sit_rules *rules;
    sit_demand demand;
    bool has_games;
    unsigned long long faults; /* lines and games that could not be read; they have been reported */
    sit_error out_of_reach;    /* of the first lone position that is */
} position_sources;

/* Whether a value is to be read as a FEN, and not as the name of a file. */
bool sources_is_fen(const char *value);
/* The file "-" is standard input. */
sit_status sources_add(position_sources *sources, const char *value, sit_error *error);

#endif
