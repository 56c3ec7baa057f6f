/* Writes a table file. It grows as NAME.part, and takes its own name only once it is whole and on
 * the disk. The caller sees to it that no other process writes the same file at the same time. */
#ifndef SIT_TABLES_FILE_WRITER_H
#define SIT_TABLES_FILE_WRITER_H

#include "tables/file/header.h"

#define SIT_UNFINISHED_SUFFIX ".part"

typedef struct sit_writer sit_writer;

/* The header must outlive the writer, and have all but its version and index width. Close the
 * writer even if this fails. */
sit_status sit_writer_open(const char *path, sit_header *header, sit_writer **writer,
                           sit_error *error);
/* Adds the next blocks, as sit_encode_chunk() gives them: white's chunks in order, then black's. */
sit_status sit_writer_add(sit_writer *writer, const sit_buffer *blocks, sit_error *error);
/* Puts the blocks so far on the disk, and adds to `state` what it takes to go on after them. */
sit_status sit_writer_save(sit_writer *writer, sit_buffer *state, sit_error *error);
/* Goes on from a saved state, if the header is the same and the blocks are all still sound. */
bool sit_writer_resume(sit_writer *writer, sit_reader state);
/* Goes back to having no blocks. */
void sit_writer_rewind(sit_writer *writer);
sit_status sit_writer_publish(sit_writer *writer, sit_error *error);
/* An unpublished NAME.part is the caller's to remove, or to go on with. */
void sit_writer_close(sit_writer *writer);

#endif
