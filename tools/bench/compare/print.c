#include "tools/bench/compare/print.h"

#include <jansson.h>

static const char *const units[COMPARE_MEASURES] = {
    [SECONDS] = "seconds", [FILE_BYTES] = "bytes", [PEAK_BYTES] = "bytes", [PROBE_NS] = "ns"};

static json_t *turns_json(const compare_subject *subject, compare_entrant who,
                          compare_measure measure) {
    json_t *list = subject ? json_array() : json_null();
    for (int i = 0; subject && i < subject->records[who].turns; i++)
        json_array_append_new(list, json_real(subject->records[who].values[i][measure]));
    return list;
}

/* `subject` is NULL for the sum. */
static void print_line(const compare_row *row, const compare_subject *subject, double ours,
                       double other, bool json) {
    double ratio = row->is_speed ? other / ours : ours / other;
    if (!json) {
        int decimals = row->measure == SECONDS ? 3 : 0;
        printf("  %-10s %14.*f %14.*f %8.2f\n", subject ? subject->name : "together", decimals,
               ours, decimals, other, ratio);
        return;
    }
    json_t *object = json_pack("{ss ss? ss sf sf sf so so}", "row", row->name, "material",
                               subject ? subject->name : NULL, "unit", units[row->measure], "ours",
                               ours, "other", other, "ratio", ratio, "our_turns",
                               turns_json(subject, row->ours, row->measure), "other_turns",
                               turns_json(subject, row->other, row->measure));
    json_dumpf(object, stdout, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(object);
}

void compare_print(const compare_row *row, const compare_subject *subjects, size_t count,
                   bool json) {
    if (!json)
        printf("%s (%s)\n  %-10s %14s %14s %8s\n", row->title, row->name, units[row->measure],
               "ours", "other", "ratio");
    double our_sum = 0;
    double other_sum = 0;
    for (const compare_subject *subject = subjects; subject < subjects + count; subject++) {
        double ours = compare_median(&subject->records[row->ours], row->measure);
        double other = compare_median(&subject->records[row->other], row->measure);
        print_line(row, subject, ours, other, json);
        our_sum += ours;
        other_sum += other;
    }
    /* Peaks do not add up. */
    if (count > 1 && row->measure != PEAK_BYTES)
        print_line(row, NULL, our_sum, other_sum, json);
}
