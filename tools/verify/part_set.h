/* Which parts a check takes in, and what that leaves to whole tables. */
#ifndef SIT_TOOLS_VERIFY_PART_SET_H
#define SIT_TOOLS_VERIFY_PART_SET_H

#include "gen/jobs/goal.h"
#include "gen/verify/verify.h"
#include "tables/file/part_stock.h"
#include "tools/cli/options.h"

/* What the command line asks for. */
typedef struct {
    const cli_arguments *arguments;
    cli_texts from;
    sit_demand positions; /* of those */
    unsigned metrics;     /* to expect; 0 for those that are there */
    bool alone;           /* the files of dependencies are taken as sound, unread */
} verify_scope;

static inline bool verify_takes_all(const verify_scope *scope) {
    return !scope->arguments->men && !scope->arguments->operand_count && !scope->from.count;
}

/* The parts that lack one metric. */
typedef struct {
    size_t count;
    sit_part first;
} verify_lack;

typedef struct {
    const sit_stocked_ending *stocked;
    sit_buffer parts; /* a sit_part_check for each that is there, after those that it leads to */
    bool asked;       /* and not only depended on */
    /* Among its parts and those that follow them. With --from, the first ending has them all. */
    verify_lack lacks[SIT_METRICS];
    bool sound; /* its parts, and all that it depends on; the check of the files completes this */
} verify_part_ending;

typedef struct {
    sit_part_stock stock;
    verify_part_ending *endings; /* each after those that it depends on */
    size_t count;
    sit_buffer asked_whole, needed_whole; /* a sit_job for each */
} verify_part_set;

/* Free the set even after failure. */
sit_status verify_choose_parts(const verify_scope *scope, verify_part_set *set, sit_error *error);
void verify_part_set_free(verify_part_set *set);

static inline const sit_part_check *verify_parts_of(const verify_part_ending *ending) {
    return (const sit_part_check *)ending->parts.data;
}

static inline size_t verify_part_count(const verify_part_ending *ending) {
    return ending->parts.size / sizeof(sit_part_check);
}

/* Writes "12 of its 96 parts" or the like, and returns whether that is all of them. */
enum { VERIFY_SHARE_BYTES = 64 };
bool verify_share_text(const verify_part_ending *ending, char text[VERIFY_SHARE_BYTES]);

#endif
