/* How large a table file will be. That turns on how much of the ending is won and how slowly, which
 * nothing short of solving it tells, so it comes from the measured sizes in sizes.txt. */
#ifndef SIT_GEN_JOBS_SIZES_H
#define SIT_GEN_JOBS_SIZES_H

#include "core/rules.h"
#include "tables/values/metrics.h"

typedef struct {
    double likely_bytes;
    double safe_bytes; /* with a margin, which is wider the less is known */
} sit_file_size;

/* `material` is canonical. */
sit_file_size sit_file_size_of(const sit_rules *rules, sit_material material, sit_metric metric,
                               sit_form form);

/* Roughly how much of an ending is won, from 0 for next to none to 1 for most. It goes by the size
 * of the listed ending that is most like it. */
double sit_share_won(const sit_rules *rules, sit_material material);

/* The entries of the index that have no man on a square where he cannot be. */
double sit_possible_positions(sit_material material);

/* What the scores of all an ending's parts take with one side to move, once read from its whole
 * table, and the disk that reading them takes if so much memory is there for them. */
double sit_read_bytes(const sit_rules *rules, sit_material material);
double sit_read_spill_bytes(double read_bytes, double memory_bytes);

#endif
