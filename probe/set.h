/* A table set: one rule set's files on a list of directories, opened as they are needed, and the
 * cache of their blocks. Any thread may use it. */
#ifndef SIT_PROBE_SET_H
#define SIT_PROBE_SET_H

#include "probe/misses.h"
#include "tables/file/survey.h"

/* The same struct as the public sitb_set, so that tools can call either interface. */
typedef struct sitb_set {
    sit_block_cache cache;
    sit_endings endings;
    _Atomic(int) most_men;      /* of any whole table */
    _Atomic(int) most_part_men; /* of any file, whole or of parts */
    sit_rules rules;
    char *path;

    _Atomic(uint32_t) look; /* counts from 1 */
    /* Set these two, if at all, before the first probe. */
    bool remember_misses;
    bool is_remote; /* a read is a request over a network, and worth much work to save */

    sit_spare_decoders decoders;

    sit_open_files files;
    sit_mutex parts_lock;

    sit_mutex lock; /* guards the hint, and changes to the most men */
    char hint[SIT_HINT_BYTES];
} sit_set;

/* `path` is a path list. A `cache_bytes` of 0 is the library's default. */
sit_status sit_set_open(const char *path, const sit_rules *rules, size_t cache_bytes,
                        sit_set **opened, sit_error *error);
/* Takes NULL too. */
void sit_set_close(sit_set *set);

/* Forgets the misses, and retires the files that have been replaced. It reads no other file: those
 * of parts catch up when they are next used. */
void sit_set_refresh(sit_set *set);
/* The same, and lists the directories again. */
sit_status sit_set_look_again(sit_set *set, sit_error *error);
/* sit_survey_hint() as of the last look, while the set has no table. Returns `hint`. */
char *sit_set_hint(sit_set *set, char hint[SIT_HINT_BYTES]);

/* Opens ending->files[metric]. SIT_MISSING leaves `error` alone, and no other failure is ever
 * remembered. */
sit_status sit_set_open_file(sit_set *set, sit_ending *ending, sit_metric metric,
                             sit_table_file **file, sit_error *error);

/* The same; but where there is no whole table, it brings ending->parts[metric] up to date before it
 * gives SIT_MISSING. */
sit_status sit_set_open_source(sit_set *set, sit_ending *ending, sit_metric metric,
                               sit_table_file **file, sit_error *error);

/* After a probe of `file` has failed with `failure`: whether the path list now has another in its
 * place, or none. It is then retired. */
bool sit_set_has_moved_on(sit_set *set, sit_ending *ending, sit_metric metric, sit_table_file *file,
                          sit_status failure);

#endif
