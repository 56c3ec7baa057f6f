#include "tools/bench/compare/figures.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* A speed is the other's time over ours, and should be high. A cost is ours over the other's. */
typedef enum { SPEED, COST } ratio_kind;

typedef struct {
    const char *name, *title, *unit;
    compare_figure ours, other;
    ratio_kind kind;
    double target; /* 0 for none */
} row;

static const row rows[] = {
    {"generation", "Generation: speed against Syzygy's", "s", OUR_SECONDS, PEER_SECONDS, SPEED, 10},
    {"peak_memory", "Peak memory against Syzygy's", "B", OUR_PEAK_BYTES, PEER_PEAK_BYTES, COST, 0},
    {"bytes", "Bytes against Syzygy's", "B", OUR_BYTES, PEER_BYTES, COST, 1.25},
    {"smallest_bytes", "Bytes with --smallest against Syzygy's", "B", OUR_SMALLEST_BYTES,
     PEER_BYTES, COST, 1},
    {"smallest_generation", "Generation with --smallest: speed against Syzygy's", "s",
     OUR_SMALLEST_SECONDS, PEER_SECONDS, SPEED, 0},
    {"result_cached", "Result probe, blocks cached: speed against Fathom's", "ns", OUR_RESULT_NS,
     PEER_RESULT_NS, SPEED, 5},
    {"result_16mb_cache", "Result probe, 16 MB cache: speed against Fathom's", "ns",
     OUR_SMALL_CACHE_RESULT_NS, PEER_RESULT_NS, SPEED, 0.5},
    {"root", "Root probe, blocks cached: speed against Fathom's", "ns", OUR_ROOT_NS, PEER_ROOT_NS,
     SPEED, 1},
    {"root_first_pass", "Root probe, from an empty cache: speed against Fathom's", "ns",
     OUR_FIRST_ROOT_NS, PEER_ROOT_NS, SPEED, 0},
    {"all_tables", "All classic tables of up to five men: time against Syzygy's for one", "s",
     OUR_ALL_TABLES_SECONDS, PEER_SECONDS, COST, 25},
    {"generation_two_threads", "Generation: two threads' speed against one's", "s", OUR_SECONDS,
     OUR_ONE_THREAD_SECONDS, SPEED, 1.8},
    {"result_two_threads", "Result probe: two threads' speed against one's", "ns",
     OUR_TWO_THREAD_RESULT_NS, OUR_RESULT_NS, SPEED, 1.8},
};

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(const compare_ending *ending, compare_figure figure) {
    size_t count = (size_t)ending->rounds[figure];
    double sorted[COMPARE_MOST_ROUNDS];
    memcpy(sorted, ending->figures[figure], count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

static json_t *rounds_json(const compare_ending *ending, compare_figure figure) {
    json_t *list = json_array();
    for (int i = 0; i < ending->rounds[figure]; i++)
        json_array_append_new(list, json_real(ending->figures[figure][i]));
    return list;
}

/* `ending` is NULL for the sum of them all. */
static void print_line(const row *r, const compare_ending *ending, double ours, double other,
                       bool json) {
    double ratio = r->kind == SPEED ? other / ours : ours / other;
    bool met = r->kind == SPEED ? ratio >= r->target : ratio <= r->target;
    bool judged = r->target > 0;
    if (!json) {
        int decimals = strcmp(r->unit, "s") == 0 ? 2 : 0;
        printf("  %-9s %12.*f %-2s against %12.*f %-2s %8.2f times%s\n",
               ending ? ending->name : "together", decimals, ours, r->unit, decimals, other,
               r->unit, ratio, judged && !met ? "  MISSED" : "");
        return;
    }
    json_t *line =
        json_pack("{ss ss? ss sf sf sf so so so? so?}", "row", r->name, "material",
                  ending ? ending->name : NULL, "unit", r->unit, "ours", ours, "other", other,
                  "ratio", ratio, "target", judged ? json_real(r->target) : json_null(), "met",
                  judged ? json_boolean(met) : json_null(), "our_rounds",
                  ending ? rounds_json(ending, r->ours) : NULL, "other_rounds",
                  ending ? rounds_json(ending, r->other) : NULL);
    json_dumpf(line, stdout, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(line);
}

static void print_title(const row *r) {
    fputs(r->title, stdout);
    if (r->target > 0)
        printf(" (target: at %s %g)", r->kind == SPEED ? "least" : "most", r->target);
    putchar('\n');
}

void compare_print(const compare_ending *endings, size_t count, bool json) {
    for (const row *r = rows; r < rows + sizeof rows / sizeof *rows; r++) {
        double ours = 0;
        double other = 0;
        size_t lines = 0;
        for (const compare_ending *ending = endings; ending < endings + count; ending++) {
            if (!ending->rounds[r->ours] || !ending->rounds[r->other])
                continue;
            if (!lines++ && !json)
                print_title(r);
            print_line(r, ending, median(ending, r->ours), median(ending, r->other), json);
            ours += median(ending, r->ours);
            other += median(ending, r->other);
        }
        if (lines > 1 && r->ours != OUR_PEAK_BYTES)
            print_line(r, NULL, ours, other, json);
    }
}
