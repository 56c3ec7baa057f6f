/* Adds batches of parts to a file. The caller sees to it that no other process writes the file.
 *
 * - Batches go past the committed end, where no reader looks.
 * - A commit first waits until they are on the disk, and only then moves that end.
 * - A new file grows as NAME.part until its first commit.
 *
 * So a kill, a full disk or a torn write loses only what was not committed, and the next writer
 * cuts that off. */
#ifndef SIT_TABLES_FILE_PART_WRITER_H
#define SIT_TABLES_FILE_PART_WRITER_H

#include "tables/file/part_file.h"

typedef struct sit_part_writer sit_part_writer;

/* Opens the file of parts at `path`, or starts one with these styles if there is no file at all.
 * `*file` is then the caller's, and has every part that is added, at once. It must outlive the
 * writer. Close both even if this fails. */
sit_status sit_part_writer_open(const char *path, const sit_rules *rules, sit_material material,
                                sit_metric metric, const sit_buffer *styles,
                                sit_part_writer **writer, sit_part_file **file, sit_error *error);

/* The same, but it always starts a new file. Its first commit replaces whatever is at `path`, even
 * if it has no parts. */
sit_status sit_part_writer_replace(const char *path, const sit_rules *rules, sit_material material,
                                   sit_metric metric, const sit_buffer *styles,
                                   sit_part_writer **writer, sit_part_file **file,
                                   sit_error *error);

/* A batch is begun with its list of entries, and ended when all their heads and blocks have been
 * put, in that order. After any failure, only earlier batches can be committed. */
sit_status sit_part_writer_begin(sit_part_writer *writer, const sit_buffer *list, sit_error *error);
sit_status sit_part_writer_put(sit_part_writer *writer, const sit_buffer *bytes, sit_error *error);
sit_status sit_part_writer_end(sit_part_writer *writer, const sit_buffer *list, sit_error *error);

/* Shows readers the batches that have ended, which then outlast a kill. To outlast a loss of power,
 * they need a later commit or the `last`. */
sit_status sit_part_writer_commit(sit_part_writer *writer, bool last, sit_error *error);

/* Drops what was not committed; the file is then of no further use, if there was any such. */
void sit_part_writer_close(sit_part_writer *writer);

#endif
