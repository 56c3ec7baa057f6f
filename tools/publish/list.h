/* The list of a published set: index.json and SHA256SUMS. docs/publishing.md gives the fields. */
#ifndef SIT_TOOLS_PUBLISH_LIST_H
#define SIT_TOOLS_PUBLISH_LIST_H

#include "tables/file/paths.h"
#include "tools/publish/entry.h"

#include <stdio.h>

#define PUBLISH_INDEX "index.json"
#define PUBLISH_SUMS "SHA256SUMS"

enum { PUBLISH_PATH_BYTES = SIT_PATH_BYTES + SIT_FOLDER_BYTES + 64 };

typedef struct {
    publish_entry *entries; /* by men, and then by name; release with free() */
    size_t count;
    struct timespec time; /* the modification time of index.json */
} publish_list;

void publish_list_sort(publish_list *list);
/* The entry with the same ending and metric, or NULL. */
const publish_entry *publish_list_find(const publish_list *list, sit_material material,
                                       sit_metric metric);

/* Where the list of a directory lies: in the rule set's folder, or if it has none, in itself. */
typedef struct {
    char path[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
} publish_folder;

publish_folder publish_folder_in(const char *dir, const sit_rules *rules);
/* Returns `path`. */
char *publish_path(const publish_folder *folder, const char *name, char path[PUBLISH_PATH_BYTES]);

/* Fails with SIT_MISSING if there is no index.json, SIT_WRONG_RULES if it is that of other rules or
 * of another program, and SIT_CORRUPT if it is damaged. The list is then empty. */
sit_status publish_list_read(const publish_folder *folder, const sit_rules *rules,
                             publish_list *list, sit_error *error);

/* Both leave a failed write for the stream to tell. The first is false if memory is short. */
bool publish_write_index(const publish_list *list, const sit_rules *rules, FILE *out);
void publish_write_sums(const publish_list *list, FILE *out);

#endif
