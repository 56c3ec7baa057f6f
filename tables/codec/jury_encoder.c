#include "tables/codec/jury_encoder.h"

#include <limits.h>

/* Steps of one man back towards a1, as distances along its axis. Which of them a kind of man likes
 * is left for the sample to show. Only the first few go into pairs. */
static const uint32_t man_steps[] = {1, 8, 2, 16, 9, 7, 18, 14, 17, 10};
enum { MAN_STEPS = sizeof man_steps / sizeof *man_steps, PAIRED_STEPS = 6, MEN = 3 };

typedef struct {
    int count, neighbours; /* the single neighbours come first */
    uint32_t back[SIT_MAX_CANDIDATES][2];
} candidates;

_Static_assert(MEN *MAN_STEPS + MEN * PAIRED_STEPS * (MEN * PAIRED_STEPS - 1) / 2 <=
                   SIT_MAX_CANDIDATES,
               "every neighbour and pair fits");

uint32_t sit_jury_distance(const sit_coding *coding, size_t positions) {
    size_t lanes = positions / sit_lane_positions(coding);
    size_t back = (positions % sit_lane_positions(coding) + lanes) * SIT_BYTE_LANES + lanes;
    return lanes < SIT_BYTE_LANES && back <= SIT_FURTHEST_BACK ? (uint32_t)back : 0;
}

static candidates list_candidates(const sit_coding *coding) {
    candidates all = {0};
    int paired = 0;
    for (int step = 0; step < MAN_STEPS; step++)
        for (int man = 0; man < MEN; man++) {
            uint32_t back = sit_jury_distance(coding, (size_t)man_steps[step] << 6 * man);
            if (back)
                all.back[all.count++][0] = back;
            paired = step < PAIRED_STEPS ? all.count : paired;
        }
    all.neighbours = all.count;
    for (int second = 1; second < paired; second++)
        for (int first = 0; first < second; first++, all.count++) {
            all.back[all.count][0] = all.back[first][0];
            all.back[all.count][1] = all.back[second][0];
        }
    return all;
}

void sit_add_voter_hits(const sit_block_bounds *block, sit_vote_work *work, size_t waves,
                        sit_voter_hits *hits) {
    if (hits->waves == SIT_SAMPLED_WAVES || sit_vote_ranges(block, 0, work) >= 0)
        return;
    sit_order_ranges(block->coding, work);
    candidates all = list_candidates(block->coding);
    const uint8_t *least = work->in_coding[SIT_LEAST_SYMBOLS];
    const uint8_t *most = work->in_coding[SIT_MOST_SYMBOLS];
    size_t lane_positions = sit_lane_positions(block->coding);
    /* An odd stride comes to every wave, and the waves already sampled move the start. */
    size_t wave = hits->waves * 37;
    for (size_t tries = 0; tries < lane_positions && waves && hits->waves < SIT_SAMPLED_WAVES;
         tries++) {
        wave = (wave + (lane_positions * 79 / 128 | 1)) % lane_positions;
        size_t at = wave * SIT_BYTE_LANES;
        sit_bytes own = sit_bytes_at(least + at);
        uint64_t exact = sit_bytes_set(sit_bytes_equal(own, sit_bytes_at(most + at)));
        if (!exact)
            continue;
        for (int i = 0; i < all.count; i++)
            if (at >= all.back[i][0] + all.back[i][1])
                hits->right[i][hits->waves] =
                    (uint16_t)(exact & sit_bytes_set(sit_voter_lanes(all.back[i])) &
                               sit_bytes_set(sit_bytes_equal(
                                   own, sit_voter_symbol(least + at, all.back[i]))));
        hits->waves++;
        waves--;
    }
}

enum { WORDS = SIT_SAMPLED_WAVES / 4, MOST_SAMPLES = 16, DEPTH = 4 };

typedef struct {
    const sit_voter_hits *samples;
    size_t words;
    /* The positions at which more than so many of the chosen are right. */
    uint64_t covered[MOST_SAMPLES * WORDS][DEPTH];
} choosing;

static uint64_t right_at(const choosing *so_far, int candidate, size_t word) {
    uint64_t right = 0;
    memcpy(&right, so_far->samples[word / WORDS].right[candidate] + word % WORDS * 4, sizeof right);
    return right;
}

static long gain_of(const choosing *so_far, int candidate) {
    static const int worth[DEPTH] = {4, 2, 1, 1};
    long gain = 0;
    for (size_t word = 0; word < so_far->words; word++) {
        uint64_t right = right_at(so_far, candidate, word);
        for (int depth = 0; depth < DEPTH; depth++)
            gain += (long)sit_sum_bits(right & ~so_far->covered[word][depth]) * worth[depth];
    }
    return gain;
}

/* The first with the greatest gain. Gains only fall, so an earlier round's is a bound, and only the
 * one in the lead need be worked out again. */
static int best_candidate(const choosing *so_far, int count, long *gains) {
    for (int fresh = -1;;) {
        int best = 0;
        for (int i = 1; i < count; i++)
            best = gains[i] > gains[best] ? i : best;
        long bound = gains[best];
        if (best == fresh || (gains[best] = gain_of(so_far, best)) == bound)
            return best;
        fresh = best;
    }
}

/* Takes candidates one by one, each the one that is right where fewest of those before it are. */
static void choose(const candidates *all, const sit_voter_hits *samples, size_t count, int singles,
                   int wanted, int *chosen) {
    choosing so_far = {samples, (count < MOST_SAMPLES ? count : MOST_SAMPLES) * WORDS, {{0}}};
    long gains[SIT_MAX_CANDIDATES];
    for (int i = 0; i < SIT_MAX_CANDIDATES; i++)
        gains[i] = LONG_MAX;
    for (int round = 0; round < wanted; round++) {
        int from = round < singles && round < all->neighbours ? all->neighbours : all->count;
        int best = chosen[round] = best_candidate(&so_far, from, gains);
        gains[best] = -1;
        for (size_t word = 0; word < so_far.words; word++) {
            uint64_t right = right_at(&so_far, best, word);
            uint64_t *covered = so_far.covered[word];
            for (int depth = DEPTH - 1; depth >= 0; depth--)
                covered[depth] |= right & (depth ? covered[depth - 1] : ~0ULL);
        }
    }
}

void sit_choose_jury(sit_coding *coding, const sit_voter_hits *samples, size_t count, int singles) {
    candidates all = list_candidates(coding);
    sit_jury *jury = &coding->jury;
    int chosen[SIT_MAX_VOTERS];
    int witnesses = sit_jury_witnesses(jury->fine);
    choose(&all, samples, count, witnesses, witnesses, chosen);
    for (int i = 0; i < witnesses; i++)
        jury->witness[i] = all.back[chosen[i]][0];
    choose(&all, samples, count, singles, sit_jury_voters(jury->fine), chosen);
    for (int i = 0; i < sit_jury_voters(jury->fine); i++)
        memcpy(jury->back[i], all.back[chosen[i]], sizeof jury->back[i]);
}

static uint32_t next_below(uint64_t *seed, int count) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)((*seed >> 32) * (uint64_t)count >> 32);
}

/* A step that the jury likes already, or else any of the likelier ones. */
static uint32_t some_step(const sit_jury *jury, const candidates *all, uint64_t *seed) {
    if (next_below(seed, 2))
        return all->back[next_below(seed, 1 + (int)next_below(seed, all->neighbours))][0];
    const uint32_t *back = jury->back[next_below(seed, sit_jury_voters(jury->fine))];
    return back[back[1] && next_below(seed, 2)];
}

void sit_vary_jury(sit_coding *coding, uint64_t *seed) {
    candidates all = list_candidates(coding);
    const sit_jury before = coding->jury;
    sit_jury *jury = &coding->jury;
    int voters = sit_jury_voters(jury->fine);
    while (!memcmp(jury->back, before.back, sizeof jury->back) &&
           !memcmp(jury->witness, before.witness, sizeof jury->witness)) {
        uint32_t *back = jury->back[next_below(seed, voters)];
        uint32_t step = some_step(&before, &all, seed);
        switch (next_below(seed, 8)) {
        case 0:
        case 1:
            jury->witness[next_below(seed, sit_jury_witnesses(jury->fine))] = step;
            break;
        case 2: {
            uint32_t other = next_below(seed, voters);
            memcpy(jury->back[other], back, sizeof jury->back[other]);
            memcpy(back, before.back[other], sizeof jury->back[other]);
            break;
        }
        case 3:
            back[0] = step;
            back[1] = 0;
            break;
        case 4:
            back[0] = step;
            back[1] = some_step(&before, &all, seed);
            break;
        default:
            back[next_below(seed, 2)] = step;
        }
    }
}

void sit_adopt_change(const sit_jury *before, const sit_jury *after, sit_jury *jury) {
    for (int i = 0; i < SIT_MAX_VOTERS; i++)
        if (memcmp(after->back[i], before->back[i], sizeof after->back[i]) != 0)
            memcpy(jury->back[i], after->back[i], sizeof after->back[i]);
    for (int i = 0; i < SIT_MAX_WITNESSES; i++)
        if (after->witness[i] != before->witness[i])
            jury->witness[i] = after->witness[i];
}
