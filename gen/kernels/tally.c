/* Counts scores by their kind. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

sit_score_tally KERNEL(tally)(const sit_score *rows, size_t count) {
    scores lost = {0};
    scores blessed = {0};
    scores cursed = {0};
    scores won = {0};
    scores losses[2] = {all(SIT_SCORE_TOP), all(0)};
    scores wins[2] = {all(SIT_SCORE_TOP), all(0)};
    EACH_LANES (i, count) {
        scores score = AT(rows + i);
        scores loses = (score < SIT_SCORE_BLESSED) & (score != SIT_SCORE_NONE);
        scores mates = score > SIT_SCORE_CURSED;
        lost -= loses; /* true is -1 */
        blessed -= score == SIT_SCORE_BLESSED;
        cursed -= score == SIT_SCORE_CURSED;
        won -= mates;
        losses[0] = lesser(losses[0], score | (~loses & SIT_SCORE_TOP));
        losses[1] = greater(losses[1], score & loses);
        wins[0] = lesser(wins[0], score | (~mates & SIT_SCORE_TOP));
        wins[1] = greater(wins[1], score);
    }
    sit_score_tally sum = {.losses = {SIT_SCORE_TOP, 0}, .wins = {SIT_SCORE_TOP, 0}};
    for (int lane = 0; lane < SCORE_LANES; lane++) {
        sum.lost += (uint32_t)lost[lane];
        sum.blessed += (uint32_t)blessed[lane];
        sum.cursed += (uint32_t)cursed[lane];
        sum.won += (uint32_t)won[lane];
        sum.losses[0] = losses[0][lane] < sum.losses[0] ? losses[0][lane] : sum.losses[0];
        sum.losses[1] = losses[1][lane] > sum.losses[1] ? losses[1][lane] : sum.losses[1];
        sum.wins[0] = wins[0][lane] < sum.wins[0] ? wins[0][lane] : sum.wins[0];
        sum.wins[1] = wins[1][lane] > sum.wins[1] ? wins[1][lane] : sum.wins[1];
    }
    return sum;
}
