#include "probe/open_parts.h"

#include <stdlib.h>

static void free_held_part(void *held) {
    sit_stored_part_close(&((sit_held_part *)held)->stored);
    free(held);
}

static void free_open_parts(sit_open_parts *open) {
    sit_part_file_close(open->file, free_held_part);
    sit_styles_release(&open->styles);
    free(open);
}

void sit_parts_place_clear(sit_parts_place *place) {
    while (place->newest) {
        sit_open_parts *open = place->newest;
        place->newest = open->older;
        free_open_parts(open);
    }
}

/* The link to the first file whose rank is at least this. */
static _Atomic(sit_open_parts *) *link_to_rank(sit_parts_place *place, int rank) {
    _Atomic(sit_open_parts *) *link = &place->first;
    for (sit_open_parts *open; (open = atomic_load(link)) && open->rank < rank;)
        link = &open->next;
    return link;
}

/* Under the lock. SIT_MISSING if no file of that rank is open, or none is left open. */
static sit_status follow_open_parts(sit_parts_place *place, int rank, sit_error *error) {
    _Atomic(sit_open_parts *) *link = link_to_rank(place, rank);
    sit_open_parts *open = atomic_load(link);
    if (!open || open->rank != rank)
        return SIT_MISSING;
    uint64_t end = open->file->known.end;
    sit_status status = sit_part_file_catch_up(open->file, error);
    if (status == SIT_MISSING)
        atomic_store(link, atomic_load(&open->next));
    if (status == SIT_MISSING || open->file->known.end != end)
        atomic_fetch_add(&place->changes, 1U);
    return status;
}

/* Under the lock. False if another thread was quicker. */
static bool list_open_parts(sit_parts_place *place, sit_open_parts *open) {
    _Atomic(sit_open_parts *) *link = link_to_rank(place, open->rank);
    sit_open_parts *next = atomic_load(link);
    if (next && next->rank == open->rank)
        return false;
    atomic_init(&open->next, next);
    open->older = place->newest;
    /* A child that is forked now must not find the file listed before it is whole. */
    atomic_thread_fence(memory_order_release);
    place->newest = open;
    atomic_store(link, open);
    atomic_fetch_add(&place->changes, 1U);
    return true;
}

static sit_status open_new_parts(sit_parts_place *place, const sit_parts_search *search,
                                 const sit_path_walk *walk, sit_error *error) {
    sit_part_file *file = NULL;
    sit_status status = sit_part_file_try(walk, search->rules, &file, error);
    if (status != SIT_OK)
        return status;
    sit_open_parts *open = (sit_open_parts *)calloc(1, sizeof *open);
    if (!open) {
        sit_part_file_close(file, NULL);
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a table");
    }
    open->file = file;
    open->rank = walk->rank;
    status = sit_part_file_styles(file, &open->styles, error);
    sit_mutex_lock(search->lock);
    bool listed = status == SIT_OK && list_open_parts(place, open);
    sit_mutex_unlock(search->lock);
    if (!listed)
        free_open_parts(open);
    return status;
}

sit_status sit_parts_place_refresh(sit_parts_place *place, const sit_parts_search *search,
                                   sit_error *error) {
    sit_path_walk walk;
    sit_path_walk_start(&walk, search->path_list, search->material, search->metric);
    sit_error cause;
    sit_status status = SIT_OK;
    while ((status = sit_path_walk_on(&walk, search->rules, &cause)) == SIT_OK) {
        status = SIT_MISSING;
        if (atomic_load(&place->first)) {
            sit_mutex_lock(search->lock);
            status = follow_open_parts(place, walk.rank, &cause);
            sit_mutex_unlock(search->lock);
        }
        if (status == SIT_MISSING)
            status = open_new_parts(place, search, &walk, &cause);
        if (status != SIT_OK && status != SIT_MISSING)
            break;
    }
    if (status == SIT_MISSING)
        return SIT_OK;
    if (error)
        *error = cause;
    return status;
}

sit_status sit_hold_part(sit_open_files *all, const sit_open_parts *from, sit_part_entry *entry,
                         const sit_held_part **held, sit_error *error) {
    sit_held_part *made = (sit_held_part *)calloc(1, sizeof *made);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a part");
    sit_status status =
        sit_stored_part_open(&made->stored, from->file, &from->styles, entry, error);
    sit_mutex_lock(&all->lock);
    *held = (const sit_held_part *)atomic_load(&entry->kept);
    bool kept = status == SIT_OK && !*held;
    for (int side = 0; kept && side < 2; side++) {
        made->first_key[side] = all->next_key;
        all->next_key += made->stored.side[side].blocks;
    }
    if (kept) {
        atomic_store(&entry->kept, (void *)made);
        *held = made;
    }
    sit_mutex_unlock(&all->lock);
    if (!kept)
        free_held_part(made);
    return status;
}
