#include "tools/bench/compare/trials.h"

#include "tools/bench/compare/generators.h"
#include "tools/bench/compare/probers.h"
#include "tools/bench/compare/replay.h"
#include "tools/bench/compare/rows.h"
#include "tools/bench/compare/serving.h"

#include <stdlib.h>

/* Where no ending is asked for, and a trial has no usual ones. */
enum { USUAL_MEN = 5 };

typedef enum {
    EACH_ENDING,
    EACH_ENDING_ONCE, /* in the first round alone */
    WHOLE_SETS,       /* --men N is one piece of work */
    MOST_MEN          /* so is whatever is asked for */
} work_kind;

typedef struct {
    compare_trial *run;
    const char *doing;
    compare_figure first; /* its figures run up to the next trial's */
    work_kind kind;
    bool of_chess;
    bool extra; /* see compare_run_trials() */
    char *const *usual;
} trial;

#define ROOT_ENDINGS ((char *[]){"KRSvKN", "KSFvKF", "KRPvKN", NULL})

/* Those that make tables come first, since a child's peak memory starts from its parent's size. */
static const trial trials[] = {
    {compare_generators, "generating", PEER_MAKING, EACH_ENDING, true, false, BENCH_ENDINGS},
    {compare_small_tables, "generating", PEER_SMALL_MAKING, EACH_ENDING_ONCE, true, true,
     (char *[]){"KRvKN", NULL}},
    {compare_forms, "making", EARLIER_MAKING, WHOLE_SETS, false, false, NULL},
    {compare_results, "probing", PEER_RESULT_NS, EACH_ENDING, true, false, BENCH_ENDINGS},
    {compare_roots, "probing roots of", PEER_ROOT_NS, EACH_ENDING, true, false, BENCH_ENDINGS},
    {compare_replay, "replaying", PEER_REPLAY_NS, MOST_MEN, true, true, NULL},
    {compare_cached, "probing", EARLIER_RESULT_NS, EACH_ENDING, false, false, BENCH_ENDINGS},
    {compare_live_counts, "probing counts in", EARLIER_LIVE_NS, EACH_ENDING, false, false,
     (char *[]){"KRSFvK", "KNSFvK", NULL}},
    {compare_late_mates, "probing late mates in", STANDARD_IN_TIME_NS, EACH_ENDING, false, false,
     (char *[]){"KNNFvK", NULL}},
    {compare_cold_roots, "probing roots of", EARLIER_COLD_ROOT_NS, EACH_ENDING, false, false,
     ROOT_ENDINGS},
    {compare_serving, "serving", EARLIER_SERVED_NS, EACH_ENDING, false, false, ROOT_ENDINGS},
    {compare_answers, "checking", SAME_ANSWERS, EACH_ENDING_ONCE, false, false, NULL},
    {.first = COMPARE_FIGURES},
};

static bool is_wanted(const comparison *c, const trial *t) {
    return compare_wants(c, t->first, (int)(t[1].first - t->first));
}

static sit_status check_endings(const comparison *c, sit_error *error) {
    sit_material *endings = NULL;
    size_t count = 0;
    sit_material yardstick;
    sit_material_parse("KRNvKR", &yardstick, NULL);
    bool lacks_yardstick = c->wanted[OUR_ALL_TABLES_MAKING];
    sit_status status = bench_endings(c->arguments, BENCH_ENDINGS, &endings, &count, error);
    for (size_t i = 0; i < count && status == SIT_OK; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        lacks_yardstick &= !sit_material_equal(endings[i], yardstick);
        if (!c->arguments->men && !compare_is_chess(endings[i]))
            status = sit_fail(error, SIT_BAD_INPUT,
                              "%s has no peer: only rooks and knights move as in chess",
                              sit_material_name(endings[i], name));
    }
    free(endings);
    return status == SIT_OK && lacks_yardstick
               ? sit_fail(error, SIT_BAD_INPUT, "timing all the tables needs the ending KRNvKR")
               : status;
}

sit_status compare_plan(comparison *c, uint64_t rows, sit_error *error) {
    while (rows) {
        const compare_row *row = &compare_rows[sit_pop(&rows)];
        c->wanted[row->ours] = c->wanted[row->other] = true;
    }
    bool of_chess = false;
    for (const trial *t = trials; t->run; t++)
        of_chess |= t->of_chess && is_wanted(c, t);
    if (of_chess && !sit_rules_equal(&c->arguments->rules, sit_rules_builtin(BENCH_RULES)))
        return sit_fail(error, SIT_BAD_INPUT,
                        "only the rules " BENCH_RULES " match those of chess");
    return of_chess ? check_endings(c, error) : SIT_OK;
}

static sit_status run_work(comparison *c, const trial *t, compare_work work, int rounds,
                           sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    if (work.men)
        snprintf(name, sizeof name, "--men %d", work.men);
    work.name = work.men ? name : sit_material_name(work.material, name);
    fprintf(stderr, "[round %d/%d] %s %s\n", c->round, rounds, t->doing, name);
    return t->run(c, &work, error);
}

static sit_status run_trial(comparison *c, const trial *t, int rounds, sit_error *error) {
    cli_arguments asked = *c->arguments;
    if (!asked.men && !asked.operand_count && !t->usual)
        asked.men = USUAL_MEN;
    sit_material *endings = NULL;
    size_t count = 0;
    sit_status status = bench_endings(&asked, t->usual, &endings, &count, error);
    compare_work whole = {.men = t->kind == WHOLE_SETS ? asked.men : 0};
    for (size_t i = 0; i < count && t->kind == MOST_MEN; i++)
        if (sit_material_men(endings[i]) > whole.men)
            whole.men = sit_material_men(endings[i]);
    for (c->round = 1; c->round <= rounds && status == SIT_OK; c->round++) {
        if (whole.men)
            status = run_work(c, t, whole, rounds, error);
        for (size_t i = 0; i < count && !whole.men && status == SIT_OK; i++)
            if (!t->of_chess || compare_is_chess(endings[i]))
                status = run_work(c, t, (compare_work){.material = endings[i]}, rounds, error);
    }
    free(endings);
    return status;
}

sit_status compare_run_trials(comparison *c, int rounds, bool named, sit_error *error) {
    bool asked = c->arguments->men || c->arguments->operand_count;
    sit_status status = SIT_OK;
    for (const trial *t = trials; t->run && status == SIT_OK; t++) {
        bool optional = t->extra && !named;
        if (is_wanted(c, t) && !(optional && asked))
            status = run_trial(c, t, t->kind == EACH_ENDING_ONCE ? 1 : rounds, error);
        if (optional && status == SIT_MISSING) {
            fprintf(stderr, "That is left out: %s.\n", error->message);
            status = SIT_OK;
        }
    }
    return status;
}
