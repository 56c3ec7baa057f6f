#include "probe/open_files.h"

#include "tables/os/os.h"

#include <stdlib.h>

void sit_open_files_init(sit_open_files *all) {
    atomic_init(&all->lock.holder, 0U);
    all->next_key = 1;
    /* Six men make more tables than a process may usually have open, and the program that embeds us
     * has files of its own. Tables past this share open their file anew for each block. */
    all->descriptors_left = sit_os_most_files() / 4;
}

bool sit_take_descriptors(sit_open_files *all, size_t count) {
    sit_mutex_lock(&all->lock);
    bool enough = all->descriptors_left >= count;
    all->descriptors_left -= enough ? count : 0;
    sit_mutex_unlock(&all->lock);
    return enough;
}

void sit_return_descriptors(sit_open_files *all, size_t count) {
    sit_mutex_lock(&all->lock);
    all->descriptors_left += count;
    sit_mutex_unlock(&all->lock);
}

void sit_file_place_clear(sit_file_place *place) {
    while (place->newest) {
        sit_table_file *file = place->newest;
        place->newest = file->older;
        if (file->owns_table)
            sit_table_close(file->table);
        free(file);
    }
}

/* Under the lock. A retired table that now stands for `table`, which is closed; or else `table`. */
static sit_table *reuse_retired(const sit_file_place *place, sit_table *table) {
    for (sit_table_file *old = place->newest; old; old = old->older)
        if (old->owns_table && atomic_load(&old->idle) && sit_tables_alike(old->table, table)) {
            old->owns_table = false;
            sit_table_take_file(old->table, table);
            return old->table;
        }
    return table;
}

/* Under the lock. */
static void fill_place(sit_open_files *all, sit_file_place *place, sit_table_file *file,
                       sit_table *table) {
    file->has_descriptor = all->descriptors_left > 0;
    if (file->has_descriptor)
        all->descriptors_left--;
    else
        sit_table_release_file(table);
    file->table = table;
    file->owns_table = true;
    file->first_key = all->next_key;
    all->next_key += sit_table_blocks(table);
    file->stores[SIT_WHITE] = sit_table_stores(table, SIT_WHITE);
    file->stores[SIT_BLACK] = sit_table_stores(table, SIT_BLACK);
    file->leaves_captures = sit_table_leaves_captures(table);
    file->leaves_results = sit_table_leaves_results(table);
    file->all = all;
    file->place = place;
    file->older = place->newest;
    atomic_init(&file->users, 1U);
    /* A child that is forked now must not find the file listed before it is whole. */
    atomic_thread_fence(memory_order_release);
    place->newest = file;
    atomic_store_explicit(&place->open, file, memory_order_release);
}

sit_table_file *sit_file_publish(sit_open_files *all, sit_file_place *place, sit_table *table) {
    sit_table_file *file = (sit_table_file *)calloc(1, sizeof *file);
    sit_mutex_lock(&all->lock);
    sit_table_file *earlier = sit_file_in(place);
    if (file && !earlier)
        fill_place(all, place, file, reuse_retired(place, table));
    sit_mutex_unlock(&all->lock);
    if (file && !earlier)
        return file;
    free(file);
    sit_table_close(table);
    return earlier;
}

void sit_file_retire(sit_table_file *file) {
    sit_mutex_lock(&file->all->lock);
    bool open = sit_file_in(file->place) == file;
    if (open) {
        atomic_store(&file->place->open, (sit_table_file *)NULL);
        file->all->descriptors_left += file->has_descriptor;
    }
    sit_mutex_unlock(&file->all->lock);
    if (open)
        sit_file_end_read(file);
}

bool sit_file_begin_read(sit_table_file *file) {
    uint32_t users = atomic_load(&file->users);
    while (users && !atomic_compare_exchange_weak(&file->users, &users, users + 1))
        continue;
    return users > 0;
}

void sit_file_end_read(sit_table_file *file) {
    if (atomic_fetch_sub(&file->users, 1U) > 1)
        return;
    sit_table_release_file(file->table);
    atomic_store(&file->idle, true);
}

void sit_file_check(sit_table_file *file, bool failed) {
    if (!sit_file_begin_read(file))
        return;
    sit_file_fate fate = sit_table_fate(file->table);
    if (fate == SIT_FILE_REPLACED || (fate == SIT_FILE_LOST && failed))
        sit_file_retire(file);
    sit_file_end_read(file);
}
