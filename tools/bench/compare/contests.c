#include "tools/bench/compare/contests.h"

#include "tools/bench/compare/generators.h"
#include "tools/bench/compare/print.h"
#include "tools/bench/compare/probers.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    compare_contest *hold;
    const char *doing;
    uint32_t entrants;
} contest;

/* The generators come first, since a child's peak memory starts from its parent's size. */
static const contest each_ending[] = {
    {compare_generators, "generating", COMPARE_RANGE(PEER_MAKING, OUR_ONE_THREAD_MAKING)},
    {compare_results, "probing", COMPARE_RANGE(PEER_RESULT, OUR_UNCACHED_RESULT)},
    {compare_roots, "probing roots of", COMPARE_RANGE(PEER_ROOT, OUR_FIRST_ROOT)},
};
static const contest replay = {compare_replay, "replaying a search with",
                               COMPARE_RANGE(PEER_REPLAY, OUR_QUARTER_REPLAY)};

static sit_status hold_and_print(comparison *c, const contest *it, uint64_t rows,
                                 compare_subject *subjects, size_t count, bool json,
                                 sit_error *error) {
    uint32_t entrants = compare_entrants_of(rows) & it->entrants;
    for (size_t i = 0; i < count && entrants; i++) {
        fprintf(stderr, "[%zu/%zu] %s %s\n", i + 1, count, it->doing, subjects[i].name);
        sit_status status = it->hold(c, entrants, &subjects[i], error);
        if (status != SIT_OK)
            return status;
    }
    while (rows) {
        const compare_row *row = &compare_rows[sit_pop(&rows)];
        if (entrants >> row->ours & 1)
            compare_print(row, subjects, count, json);
    }
    return fflush(stdout) == 0 ? SIT_OK : sit_fail(error, SIT_SYSTEM, "cannot write the output");
}

sit_status compare_hold_contests(comparison *c, uint64_t rows, const sit_material *endings,
                                 size_t count, bool json, sit_error *error) {
    compare_subject *subjects = calloc(count, sizeof *subjects);
    if (!subjects)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    compare_subject *largest = subjects;
    for (size_t i = 0; i < count; i++) {
        subjects[i].material = endings[i];
        sit_material_name(endings[i], subjects[i].name);
        if (sit_material_men(endings[i]) > sit_material_men(largest->material))
            largest = &subjects[i];
    }
    sit_status status = SIT_OK;
    for (size_t i = 0; i < sizeof each_ending / sizeof *each_ending && status == SIT_OK; i++)
        status = hold_and_print(c, &each_ending[i], rows, subjects, count, json, error);
    snprintf(largest->name, sizeof largest->name, "%d men", sit_material_men(largest->material));
    if (status == SIT_OK)
        status = hold_and_print(c, &replay, rows, largest, 1, json, error);
    free(subjects);
    return status;
}
