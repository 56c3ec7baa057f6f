/* Writes a table file. It grows as NAME.part, and takes its own name only once it is whole and on
 * the disk. The caller sees to it that no other process writes the same file at the same time. */
#ifndef SIT_TABLES_WRITER_H
#define SIT_TABLES_WRITER_H

#include "tables/header.h"

#define SIT_PART_SUFFIX ".part"

typedef struct sit_writer sit_writer;

/* The header must outlive the writer, and have all but its index width. Close the writer even if
 * this fails. */
sit_status sit_writer_open(const char *path, sit_header *header, sit_writer **writer,
                           sit_error *error);
/* Adds the next blocks, as sit_encode_chunk() gives them: white's chunks in order, then black's. */
sit_status sit_writer_add(sit_writer *writer, const sit_buffer *blocks, sit_error *error);
sit_status sit_writer_publish(sit_writer *writer, sit_error *error);
/* Removes what was written unless it was published. */
void sit_writer_close(sit_writer *writer);

#endif
