/* Rewrites a file of parts that is damaged outside its parts. */
#ifndef SIT_TABLES_FILE_PART_SALVAGE_H
#define SIT_TABLES_FILE_PART_SALVAGE_H

#include "tables/file/part_file.h"

/* The new file has every batch whose list can be trusted, with its parts as they are, and takes the
 * old one's name once it is whole. If the old description is lost, the file is taken to have had
 * `usual_styles`; no list is trusted if it had others. The caller sees to it that no other process
 * writes the file.
 *
 * Unless `in_memory` is NULL, nothing is written. It gets a file with the same parts as the new one
 * would have, which reads them where they lie in the old. */
sit_status sit_part_file_salvage(const char *path, const sit_rules *rules, sit_material material,
                                 sit_metric metric, const sit_buffer *usual_styles,
                                 sit_part_file **in_memory, sit_error *error);

#endif
