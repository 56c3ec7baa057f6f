/* Checks rows of expected values with nothing but sitb.h and pthreads, as C or C++, on any system.
 *
 * Standard input has a path list on its first line, which keeps it UTF-8 on Windows too. Each other
 * line is: rules, FEN, halfmove clock, result, DTM and DTZ, with tabs between. A '*' leaves a field
 * open, and '-' is no distance. Rows of one rule set stand together. */
#include "sitb.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The cache is small enough for the threads to evict one another's blocks. */
enum { MOST_ROWS = 8192, THREADS = 3, CACHE_BYTES = 1 << 20 };

typedef struct {
    char rules[32], fen[SITB_FEN_BYTES], halfmove[8], result[16], dtm[8], dtz[8];
} row;

typedef struct {
    sitb_set *set;
    const row *first, *end;
    int wrong;
} share;

static int32_t number_of(const char *text) {
    return *text == '-' ? SITB_NO_DISTANCE : (int32_t)strtol(text, NULL, 10);
}

static bool fits(const char *expected, int32_t found) {
    return *expected == '*' || number_of(expected) == found;
}

static const char *fault_of(sitb_set *set, const row *r, sitb_error *error) {
    sitb_position position;
    sitb_answer answer;
    if (sitb_parse_fen(set, r->fen, &position, error))
        return error->message;
    if (*r->halfmove != '*')
        position.halfmove_clock = number_of(r->halfmove);
    if (sitb_probe_distances(set, &position, &answer, error))
        return error->message;
    if (strcmp(sitb_result_name(answer.result), r->result) != 0)
        return sitb_result_name(answer.result);
    return fits(r->dtm, answer.dtm_plies) && fits(r->dtz, answer.dtz_plies) ? NULL : "a distance";
}

static void *check_share(void *argument) {
    share *own = (share *)argument;
    for (const row *r = own->first; r < own->end; r++) {
        sitb_error error;
        const char *fault = fault_of(own->set, r, &error);
        if (fault && own->wrong++ < 5)
            printf("%s %s: %s\n", r->rules, r->fen, fault);
    }
    return NULL;
}

/* Whether the set lists its tables, and plays a rook's ending out to mate. */
static bool lists_and_plays(sitb_set *set) {
    sitb_position position;
    sitb_move line[8];
    size_t length = 0;
    size_t endings = 0;
    return !sitb_list_tables(set, NULL, 0, &endings, NULL) && endings && sitb_most_men(set) >= 3 &&
           !sitb_parse_fen(set, "7k/8/6K1/8/8/8/8/R7 w", &position, NULL) &&
           !sitb_probe_line(set, &position, NULL, 0, line, 8, &length, NULL) && length == 1;
}

/* Returns the count of faults. */
static int check_rule_set(const char *path, const row *rows, size_t count) {
    sitb_options options;
    memset(&options, 0, sizeof options);
    options.path = path;
    options.rules_name = rows->rules;
    options.cache_bytes = CACHE_BYTES;
    sitb_set *set = NULL;
    sitb_error error;
    if (sitb_open(&options, &set, &error)) {
        puts(error.message);
        return 1;
    }
    int wrong = !lists_and_plays(set);
    if (wrong)
        printf("%s: no list of tables, or no line\n", rows->rules);
    share shares[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        share part = {set, rows + count * i / THREADS, rows + count * (i + 1) / THREADS, 0};
        shares[i] = part;
        if (pthread_create(&threads[i], NULL, check_share, &shares[i]) != 0)
            abort();
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        wrong += shares[i].wrong;
    }
    sitb_close(set);
    return wrong;
}

int main(void) {
    static char path[4096];
    static row rows[MOST_ROWS];
    size_t count = 0;
    if (scanf("%4095[^\n]", path) != 1)
        return 2;
    for (row *r = rows;
         count < MOST_ROWS && scanf("%31s %127[^\t] %7s %15s %7s %7s", r->rules, r->fen,
                                    r->halfmove, r->result, r->dtm, r->dtz) == 6;
         r++)
        count++;
    int wrong = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(rows[end].rules, rows[first].rules) == 0)
            end++;
        wrong += check_rule_set(path, rows + first, end - first);
    }
    printf("%d rows, %d wrong\n", (int)count, wrong);
    return wrong || !count || !feof(stdin);
}
