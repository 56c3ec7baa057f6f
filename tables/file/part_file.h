/* One open file of parts: a metric of some of an ending's parts. docs/format.md gives the bytes.
 *
 * Such a file only grows, and what has been committed never changes. So all that was read from it
 * stays true, and catching up reads only the batches that are new. One thread at a time may catch
 * up, while any others find and read parts. */
#ifndef SIT_TABLES_FILE_PART_FILE_H
#define SIT_TABLES_FILE_PART_FILE_H

#include "tables/codec/part_coding.h"
#include "tables/file/damage.h"
#include "tables/file/part_format.h"
#include "tables/os/os.h"

typedef struct {
    sit_part_directory directory;
    sit_material material;
    sit_metric metric;
    sit_rules rules;   /* without its name */
    sit_buffer styles; /* as sit_styles_get() takes them */
    uint64_t seed;
    sit_commit known; /* how far the directory goes */
    sit_os_file file; /* or SIT_NO_FILE, and then each read opens the path anew */
    sit_table_label label;
    char *path;
} sit_part_file;

/* By its first bytes. Fails only if the system does. */
sit_status sit_ask_if_of_parts(const char *path, bool *of_parts, sit_error *error);

/* Reads the description, and no parts yet. It keeps no descriptor. Fails with SIT_MISSING for a
 * whole table too. With NULL for the rules, it may be any file of parts. */
sit_status sit_part_file_open(const char *path, const sit_rules *rules, sit_material material,
                              sit_metric metric, sit_part_file **file, sit_error *error);
/* Takes NULL too. `release` is as for sit_part_directory_clear(). */
void sit_part_file_close(sit_part_file *file, void (*release)(void *kept));

/* Learns of the parts that have been committed since. Fails with SIT_MISSING if the path no longer
 * has this file. After damage, the directory has the parts that come before it. */
sit_status sit_part_file_catch_up(sit_part_file *file, sit_error *error);

/* Gives it a descriptor, if it has none, or takes that away. No thread may be reading. */
sit_status sit_part_file_hold(sit_part_file *file, sit_error *error);
void sit_part_file_let_go(sit_part_file *file);

/* Takes the entries of a batch's list into the directory, and moves `known` past the batch. */
sit_status sit_part_file_take_batch(sit_part_file *file, const uint8_t *list, size_t size,
                                    uint64_t most_end, sit_error *error);

/* Fails as sit_styles_get(), with a message. */
sit_status sit_part_file_styles(const sit_part_file *file, sit_styles *styles, sit_error *error);

sit_status sit_part_file_read(const sit_part_file *file, uint64_t offset, uint8_t *bytes,
                              size_t count, sit_error *error);

/* The descriptors of the few files that one thread has read last, which spare it opening them
 * again. Each is given up after some reads, so that a file which has been replaced does not stay
 * long. All zeros is none. */
enum { SIT_RECENT_FILES = 4 };
typedef struct {
    struct {
        const sit_part_file *of; /* NULL for none */
        sit_os_file file;
        unsigned reads;
    } place[SIT_RECENT_FILES];
    unsigned opened;
} sit_recent_files;

/* As sit_part_file_read(), but `recent` may give the bytes of a file that had the name a while ago.
 * It may be NULL. */
sit_status sit_part_file_read_recent(const sit_part_file *file, sit_recent_files *recent,
                                     uint64_t offset, uint8_t *bytes, size_t count,
                                     sit_error *error);
void sit_recent_files_close(sit_recent_files *recent);

/* Opens the file at a place on a path list, and catches up with it. */
sit_status sit_part_file_try(const sit_path_walk *walk, const sit_rules *rules,
                             sit_part_file **file, sit_error *error);

#endif
