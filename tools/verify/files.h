/* The part of `sitb verify` that decodes nothing: whether the files that there should be are there,
 * and their checksums. Each finding is reported at once. */
#ifndef SIT_TOOLS_VERIFY_FILES_H
#define SIT_TOOLS_VERIFY_FILES_H

#include "gen/machine/pool.h"
#include "tools/publish/entry.h"
#include "tools/verify/expected.h"

typedef struct {
    verify_set set;
    verify_part_set parts;
    size_t sound_files, damaged_files, missing_files;
    double sound_bytes;
    size_t sound_parts, damaged_parts;
    bool lacks_parts;
    sit_buffer reported; /* a sit_job for each file that is missing or damaged */
    bool has_list;       /* some directory has an index.json */
    size_t listed_files[PUBLISH_MATCHES], unlisted_files;
} verify_files;

/* Chooses both sets, checks the whole tables, and returns the exit status. Free the files even
 * after failure. */
int verify_files_check(const verify_scope *scope, sit_pool *pool, verify_files *files);
void verify_files_free(verify_files *files);

/* These keep a file from being reported by two checks. */
void verify_note_reported(verify_files *files, sit_material material, sit_metric metric);
bool verify_was_reported(const verify_files *files, sit_material material, sit_metric metric);

static inline bool verify_has_files(const verify_files *files) {
    return files->set.count || files->parts.count;
}

void verify_files_print(const verify_files *files, FILE *out);

#endif
