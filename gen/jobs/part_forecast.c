#include "gen/jobs/part_forecast.h"

#include "gen/jobs/figures.h"
#include "gen/jobs/sizes.h"
#include "gen/parts/make.h"
#include "gen/parts/solver.h"

#include <math.h>

/* For a slice with both sides to move, in a part that is mostly drawn and one that is mostly won.
 * The second mostly files only one side. */
static const double thread_microseconds[2] = {4, 90};
static const double file_bytes[2] = {12, 1100};
static const double score_bytes[2] = {1500, 8000};
static const double journal_bytes[2] = {1500, 14000};
/* What a journal keeps of its size on disk, and the share of a large part that the endings one
 * capture away come to. */
#define SPILL_RATIO 0.45
#define SMALLER_PARTS_SHARE 0.25
/* What a part takes whatever its size, and a reading of a whole table for each of its positions. */
#define PART_MICROSECONDS 40
#define PART_BYTES 12
static const double reading_nanoseconds[2] = {1.2, 4.5};
/* What stand-ins take of that, since a run mostly needs only some of them. */
#define STAND_IN_SHARE 0.3
/* Scattered wins cost more each than those that share their rows. */
#define TIME_POWER 0.7

/* What a run holds if its budget allows, beside its working memory. */
typedef struct {
    uint64_t working_bytes;
    uint64_t in_hand_bytes; /* a batch's journals and scores, or the pages of a reading */
    uint64_t most_kept_bytes;
    double wanted_later_bytes; /* the scores that later parts can build on */
} holding;

static void add_memory(sit_part_forecast *forecast, holding *held, const sit_part_plan *plan,
                       const sit_part_index *index, double won, uint64_t working_bytes) {
    double slices = fmax(index->slices, SIT_BATCH_GROUPS * fmin(index->slices, SIT_GROUP_SLICES));
    double scores = slices * sit_blend(score_bytes, won);
    double journals = slices * sit_blend(journal_bytes, won);
    /* Scores can go to disk, but those of the smaller endings are read far more often than once. */
    double in_memory = scores * SMALLER_PARTS_SHARE;
    sit_raise_to(&forecast->least_memory_bytes, (double)working_bytes + in_memory);
    sit_raise_to(&held->working_bytes, (double)working_bytes);
    sit_raise_to(&held->in_hand_bytes, fmax(journals, scores));
    sit_raise_to(&held->most_kept_bytes,
                 (double)sit_most_kept_bytes(plan->options, sit_part_groups(index)));
    double left = fmax(0, (double)plan->options->memory_bytes - (double)working_bytes);
    if (plan->options->memory_bytes)
        sit_raise_to(
            &forecast->spill_bytes,
            fmax(0, SPILL_RATIO * (journals - (double)sit_journals_share((uint64_t)left))) +
                fmax(0, 1.5 * scores - left / 2));
}

/* The jobs are those of one ending. */
static void add_ending(sit_part_forecast *forecast, holding *held, const sit_part_plan *plan,
                       size_t first, size_t end, int threads) {
    const sit_part_job *jobs = plan->jobs;
    sit_part_index index = sit_part_index_of(&jobs[first].part);
    double won = sit_share_won(plan->options->rules, index.part.material);
    double solves = 0;
    size_t parts = 0;
    unsigned missing = 0;
    for (size_t i = first; i < end; i++) {
        parts += jobs[i].missing != 0;
        missing |= jobs[i].missing;
        solves += sit_part_job_cost(plan, &jobs[i]) / index.slices;
    }
    if (!parts)
        return;
    forecast->parts += parts;
    forecast->seconds +=
        1e-6 * solves *
        (PART_MICROSECONDS + index.slices * sit_blend(thread_microseconds, pow(won, TIME_POWER))) /
        threads;
    /* Results and DTZ together take about half as much as DTM. */
    double files = solves - (missing >> SIT_DTZ & 1 ? 0.5 * (double)parts : 0);
    double bytes =
        fmax(files, solves / 2) * (PART_BYTES + index.slices * sit_blend(file_bytes, won));
    forecast->file_bytes += (uint64_t)bytes;
    forecast->safe_file_bytes += (uint64_t)(2 * bytes);
    /* Within an ending a part is wanted only by the next few. But the parts that its captures lead
     * to are wanted again and again, where those come from files of parts. */
    bool keeps_many =
        end < plan->count || sit_material_men(index.part.material) > plan->whole_men + 1;
    double in_turn = fmin(solves, fmax(1, SIT_BATCH_GROUPS / (double)sit_part_groups(&index)));
    held->wanted_later_bytes +=
        (keeps_many ? solves : in_turn) * index.slices * sit_blend(score_bytes, won);
    add_memory(forecast, held, plan, &index, won,
               sit_making_bytes(&index, missing >> SIT_DTH & 1 ? SIT_DTH : SIT_DTM, threads));
}

/* Even all the parts of an ending with two pieces are solved in about the time of one reading. One
 * with three pieces is so only if it is mostly drawn. A count would need solves of its own. */
bool sit_is_cheaper_solved(const sit_generate_options *options, sit_material material) {
    enum { LEAST_MEN = 5, FEW_SLICES = 1 << 15, MOST_SLICES = 1 << 17, SHARE_OF_BUDGET = 4 };
    const double most_share_won = 0.1;
    const sit_rules *rules = options->rules;
    if (sit_material_men(material) < LEAST_MEN || !sit_material_has_parts(material) ||
        sit_rules_count_can_run(rules, material))
        return false;
    sit_part_index index = sit_part_index_of(&(sit_part){.material = material});
    bool is_cheaper =
        index.slices < FEW_SLICES ||
        (index.slices <= MOST_SLICES && sit_share_won(rules, material) <= most_share_won &&
         sit_making_bytes(&index, SIT_DTM, 1) <= options->memory_bytes / SHARE_OF_BUDGET);
    sit_material next[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(material, next); is_cheaper && i-- > 0;)
        is_cheaper =
            sit_material_men(next[i]) < LEAST_MEN || sit_is_cheaper_solved(options, next[i]);
    return is_cheaper;
}

/* Its scores stay until their last use, on disk if need be. */
static void add_large_reading(sit_part_forecast *forecast, holding *held, const sit_part_plan *plan,
                              sit_material material, int threads) {
    const double turning_nanoseconds = 2.5;
    /* A part leads to one or two of another ending's. */
    double share = fmin(1, 2.0 * (double)plan->count / (double)(sit_least_parts(material) + 1));
    double bytes = share * sit_read_bytes(plan->options->rules, material);
    forecast->seconds += 1e-9 * turning_nanoseconds * bytes / threads;
    held->in_hand_bytes += (uint64_t)bytes;
    if (plan->options->memory_bytes)
        forecast->spill_bytes +=
            (uint64_t)sit_read_spill_bytes(bytes, (double)plan->options->memory_bytes / 2);
}

static void add_readings(sit_part_forecast *forecast, holding *held, const sit_part_plan *plan,
                         int threads) {
    uint64_t reading_bytes = sit_plan_reading_bytes(plan, threads);
    double read_bytes = 0;
    int solves = 1 + (plan->wanted >> SIT_DTM & 1 && plan->options->rules->move_rule_plies);
    for (size_t i = 0; i < plan->whole_count; i++) {
        sit_material material = plan->whole[i];
        bool stands_in = sit_is_cheaper_solved(plan->options, material);
        forecast->seconds +=
            1e-9 * sit_blend(reading_nanoseconds, sit_share_won(plan->options->rules, material)) *
            (stands_in ? STAND_IN_SHARE : 1) * solves * sit_possible_positions(material) / threads;
        if (sit_material_men(material) > SIT_WHOLE_MEN) {
            add_large_reading(forecast, held, plan, material, threads);
        } else if (!stands_in) {
            double pages =
                fmin(held->wanted_later_bytes, (double)SIT_GROUPS_A_READING * SIT_GROUP_POSITIONS);
            sit_raise_to(&held->in_hand_bytes, pages);
            read_bytes += pages;
        }
    }
    forecast->least_memory_bytes += reading_bytes;
    held->working_bytes += reading_bytes;
    held->wanted_later_bytes += read_bytes;
}

sit_part_forecast sit_forecast_parts(const sit_part_plan *plan, size_t first, size_t end,
                                     int threads) {
    sit_part_forecast forecast = {0};
    holding held = {0};
    for (size_t at = first, next = 0; at < end; at = next)
        add_ending(&forecast, &held, plan, at, next = sit_part_plan_ending_end(plan, at), threads);
    if (forecast.parts && first == 0 && end == plan->count)
        add_readings(&forecast, &held, plan, threads);
    forecast.memory_bytes = forecast.least_memory_bytes;
    sit_raise_to(&forecast.memory_bytes,
                 (double)(held.working_bytes + held.in_hand_bytes) +
                     fmin(held.wanted_later_bytes, (double)held.most_kept_bytes));
    return forecast;
}
