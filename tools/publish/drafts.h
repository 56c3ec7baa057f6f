/* Replacing index.json and SHA256SUMS. Each grows as NAME.part, and neither takes its name until
 * both are on the disk. A lock on the first draft lets one process at a time do so. */
#ifndef SIT_TOOLS_PUBLISH_DRAFTS_H
#define SIT_TOOLS_PUBLISH_DRAFTS_H

#include "tools/publish/list.h"

typedef struct {
    char path[PUBLISH_PATH_BYTES];
    char final_path[PUBLISH_PATH_BYTES];
    FILE *stream;
} publish_draft;

typedef struct {
    publish_draft index, sums;
    /* By the file system's own clock. It becomes the time of index.json, so a table that changes
     * while it is being hashed is newer than that. */
    struct timespec began;
} publish_drafts;

/* Waits for the lock. End the drafts even if this fails. */
sit_status publish_drafts_begin(publish_drafts *drafts, const publish_folder *folder,
                                sit_error *error);
sit_status publish_drafts_commit(publish_drafts *drafts, const publish_list *list,
                                 const sit_rules *rules, sit_error *error);
/* Removes those that have not taken their names. */
void publish_drafts_end(publish_drafts *drafts);

#endif
