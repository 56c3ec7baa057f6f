/* Positions on their way out: labelled on all threads, and written in the order given. */
#ifndef SIT_TOOLS_FIND_BATCH_H
#define SIT_TOOLS_FIND_BATCH_H

#include "tools/find/found.h"

typedef struct find_batch find_batch;

/* NULL for lack of memory. Release it with free(). */
find_batch *find_batch_new(found_writer *writer);
/* Writes the batch if it is then full. After a failure it is empty. */
sit_status find_batch_add(find_batch *batch, const sit_position *position, sit_error *error);
sit_status find_batch_flush(find_batch *batch, sit_error *error);

#endif
