#include "tools/bench/compare/generators.h"

#include "tools/bench/compare/syzygy.h"
#include "tools/bench/compare/tables.h"

typedef struct {
    const comparison *c;
    sit_material material;
} making;

static sit_status make_once(void *context, compare_entrant who, double values[COMPARE_MEASURES],
                            sit_error *error) {
    const making *job = context;
    return who == PEER_MAKING ? syzygy_time(job->c, job->material, values, error)
                              : compare_time_making(job->c, who, job->material, values, error);
}

sit_status compare_generators(comparison *c, uint32_t entrants, compare_subject *subject,
                              sit_error *error) {
    return compare_take_turns(entrants, c->due, make_once, &(making){c, subject->material},
                              subject->records, error);
}
