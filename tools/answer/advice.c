#include "tools/answer/advice.h"

#include "tools/answer/json.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/progress.h"

#include <stdio.h>

static table_advice advise(sit_estimator *estimator, const cli_arguments *arguments,
                           const sit_rules *rules, const sit_goal *goals, size_t count,
                           const char *what) {
    sit_estimate estimate =
        sit_estimate_goals(estimator, arguments->path_list, rules, goals, count);
    return (table_advice){estimate.kind == SIT_ESTIMATE_OUT_OF_REACH
                              ? NULL
                              : cli_generate_what_command(arguments, what),
                          estimate};
}

table_advice advice_for_endings(sit_estimator *estimator, const cli_arguments *arguments,
                                const sit_rules *rules, const missing_tables *missing) {
    sit_goal goals[SIT_MAX_MISSING];
    for (int i = 0; i < missing->count; i++)
        goals[i] = sit_whole_goal(missing->endings[i]);
    return advise(estimator, arguments, rules, goals, (size_t)missing->count, missing->what);
}

table_advice advice_for_probe(sit_estimator *estimator, const cli_arguments *arguments,
                              const sit_prober *prober, const sit_state *state) {
    const sit_rules *rules = &prober->set->rules;
    missing_tables missing;
    if (!prober->missing_count || !missing_of_probe(prober, state, &missing))
        return (table_advice){0};
    if (missing.count)
        return advice_for_endings(estimator, arguments, rules, &missing);
    sit_goal goal = sit_goal_of(rules, state);
    return advise(estimator, arguments, rules, &goal, 1, missing.what);
}

char *advice_cost_words(const sit_estimate *estimate, char words[ADVICE_WORDS_BYTES]) {
    char text[3][32];
    char memory[80] = "";
    if (estimate->exceeds_memory)
        snprintf(memory, sizeof memory, ", on a machine with %s of memory to spare",
                 cli_size(estimate->least_memory_bytes, text[2]));
    *words = '\0';
    if (estimate->kind != SIT_ESTIMATE_NONE)
        snprintf(words, ADVICE_WORDS_BYTES, "%s %s and %s%s",
                 estimate->kind == SIT_ESTIMATE_FULL ? "about" : "more than",
                 cli_duration(fmax(0.1, estimate->cost.seconds), text[0]),
                 cli_size(estimate->cost.bytes, text[1]), memory);
    return words;
}

char *advice_lead(const sit_estimate *estimate, char words[ADVICE_WORDS_BYTES]) {
    char cost[ADVICE_WORDS_BYTES];
    if (*advice_cost_words(estimate, cost))
        snprintf(words, ADVICE_WORDS_BYTES, "it would take %.120s; to make it, run: ", cost);
    else
        snprintf(words, ADVICE_WORDS_BYTES, "to make it, run: ");
    return words;
}

static json_t *figure_json(const sit_estimate *estimate, double figure) {
    return estimate->kind == SIT_ESTIMATE_NONE ? json_null()
                                               : json_integer((json_int_t)ceil(fmin(figure, 9e18)));
}

void advice_put(json_t **object, const table_advice *advice) {
    const sit_estimate *estimate = &advice->estimate;
    if (advice->command)
        json_put(object, "advice",
                 json_pack("{so so so so so*}", "command", text_json(advice->command), "seconds",
                           figure_json(estimate, estimate->cost.seconds), "bytes",
                           figure_json(estimate, estimate->cost.bytes), "memory_bytes",
                           figure_json(estimate, estimate->least_memory_bytes), "at_least",
                           estimate->kind == SIT_ESTIMATE_AT_LEAST ? json_true() : NULL));
}
