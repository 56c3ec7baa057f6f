/* Parts for tests, and the files that hold them. Any failure fails the test. */
#ifndef SIT_TESTS_SUPPORT_PARTS_H
#define SIT_TESTS_SUPPORT_PARTS_H

#include "gen/parts/files.h"

typedef struct {
    sit_generate_options options;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_part_files *files;
} test_part_files;

/* `options` needs a directory and rules; one thread is the default. */
test_part_files *test_open_part_files(sit_generate_options options);
void test_close_part_files(test_part_files *opened);

bool test_is_file_of_parts(const char *path);

/* The canonical part of a FEN's position. */
sit_part test_part_of(const char *fen);

/* A room for scores, with no limit, that lasts as long as the test. */
sit_score_room *test_score_room(void);
/* For a legal position of the part. */
sit_score test_part_score(const sit_part_scores *scores, const sit_position *position);

/* A legal position's score. */
typedef sit_score test_scorer(void *context, const sit_position *position);
sit_solved_part test_score_part(const sit_part *part, unsigned metrics, test_scorer *scorer,
                                void *context);
/* By probing whole tables, with scores as gen/parts/files.h has them. */
sit_solved_part test_true_part(const char *dir, const sit_rules *rules, const sit_part *part,
                               sit_metric metric, unsigned metrics);
void test_free_part(sit_solved_part *part);

/* From begin to end, as one batch. Returns the bytes. */
uint64_t test_add_parts(test_part_files *opened, sit_metric solved, const sit_solved_part *parts,
                        size_t count);
/* Reads both sides, which must equal those of `solved`, or for WDL their results. */
void test_expect_part(test_part_files *opened, sit_metric metric, const sit_solved_part *solved);
unsigned test_found_metrics(test_part_files *opened, const sit_part *part);

#endif
