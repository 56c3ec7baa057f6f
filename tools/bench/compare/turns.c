#include "tools/bench/compare/turns.h"

#include <math.h>
#include <stdlib.h>

static double share_had(const compare_record *record, compare_due due) {
    double turns = record->turns;
    return fmax(fmin(turns / due.turns, 1000 * record->seconds / due.milliseconds),
                turns / COMPARE_MOST_TURNS);
}

/* COMPARE_ENTRANTS once all have had their due. */
static compare_entrant next_entrant(uint32_t entrants, compare_due due,
                                    const compare_record *records) {
    compare_entrant next = COMPARE_ENTRANTS;
    double least = 1;
    for (compare_entrant who = 0; who < COMPARE_ENTRANTS; who++)
        if (entrants >> who & 1 && share_had(&records[who], due) < least) {
            least = share_had(&records[who], due);
            next = who;
        }
    return next;
}

sit_status compare_take_turns(uint32_t entrants, compare_due due, compare_turn *turn, void *context,
                              compare_record records[COMPARE_ENTRANTS], sit_error *error) {
    for (compare_entrant who; (who = next_entrant(entrants, due, records)) != COMPARE_ENTRANTS;) {
        compare_record *record = &records[who];
        sit_status status = turn(context, who, record->values[record->turns], error);
        if (status != SIT_OK)
            return status;
        record->seconds += record->values[record->turns++][SECONDS];
    }
    return SIT_OK;
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

double compare_median(const compare_record *record, compare_measure measure) {
    size_t count = (size_t)record->turns;
    double sorted[COMPARE_MOST_TURNS] = {0};
    for (size_t i = 0; i < count; i++)
        sorted[i] = record->values[i][measure];
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}
