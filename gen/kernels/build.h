/* What the kernel files of one build define for its sit_kernels, where each is described. */
#ifndef SIT_GEN_KERNELS_BUILD_H
#define SIT_GEN_KERNELS_BUILD_H

#include "gen/kernels/kernels.h"
#include "gen/kernels/lanes.h"

#define DECLARE(name) __typeof__(*((sit_kernels *)0)->name) KERNEL(name);
#define ALL_KERNELS(EACH)                                                                          \
    EACH(find_wins)                                                                                \
    EACH(find_losses)                                                                              \
    EACH(rows_reaching)                                                                            \
    EACH(transpose)                                                                                \
    EACH(read_run)                                                                                 \
    EACH(unpack)                                                                                   \
    EACH(pack)                                                                                     \
    EACH(longer)                                                                                   \
    EACH(list)                                                                                     \
    EACH(attack)                                                                                   \
    EACH(defend)                                                                                   \
    EACH(best_capture)                                                                             \
    EACH(raise)                                                                                    \
    EACH(fill_outside)                                                                             \
    EACH(paint)                                                                                    \
    EACH(to_exits)                                                                                 \
    EACH(sort)                                                                                     \
    EACH(to_bounds)                                                                                \
    EACH(to_lengths)                                                                               \
    EACH(restore)                                                                                  \
    EACH(sign_rows)                                                                                \
    EACH(tally)                                                                                    \
    EACH(search_ply)                                                                               \
    EACH(find_part_wins)                                                                           \
    EACH(find_part_losses)                                                                         \
    EACH(list_neighbours)                                                                          \
    EACH(mark_before)                                                                              \
    EACH(attack_in_part)                                                                           \
    EACH(defend_in_part)                                                                           \
    EACH(add_exit)                                                                                 \
    EACH(add_king_exit)                                                                            \
    EACH(settle_exits)                                                                             \
    EACH(draw_rows)                                                                                \
    EACH(keep_rows)                                                                                \
    EACH(draw_narrow_rows)                                                                         \
    EACH(keep_narrow_rows)                                                                         \
    EACH(turn_narrow_row)                                                                          \
    EACH(paint_narrow)                                                                             \
    EACH(transpose_rows)                                                                           \
    EACH(spread_rows)                                                                              \
    EACH(narrow)                                                                                   \
    EACH(widen)                                                                                    \
    EACH(squeeze)                                                                                  \
    EACH(unsqueeze)

ALL_KERNELS(DECLARE)

#endif
