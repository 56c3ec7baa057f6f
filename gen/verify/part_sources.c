/* The sources that are held, and letting them go. */
#include "gen/verify/part_pages.h"

#include <stdlib.h>

sit_status sit_part_values_open(const sit_verify_options *options, uint64_t cache_bytes,
                                sit_slice_restorer *restore, void *context,
                                sit_part_values **values, sit_error *error) {
    sit_part_values *self = *values = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->options = options;
    self->restore = restore;
    self->restore_context = context;
    self->stock = (sit_part_stock){options->path_list, options->rules, NULL};
    pthread_mutex_init(&self->lock, NULL);
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++)
        self->draws.at[i] = SIT_SCORE_DRAW;
    int threads = sit_pool_threads(options->pool);
    if (!(self->readers = calloc((size_t)threads, sizeof *self->readers)))
        return out_of_memory(error);
    for (int i = 0; i < threads; i++)
        if (!(self->readers[i].decoder = sit_decoder_new()))
            return out_of_memory(error);
    return sit_set_open(options->path_list, options->rules, (size_t)cache_bytes, &self->set, error);
}

const sit_slice_scores *sit_part_values_draws(const sit_part_values *values) {
    return &values->draws;
}

sit_slice_scores *sit_take_slice(sit_part_values *values) {
    pthread_mutex_lock(&values->lock);
    void *slice = values->spare;
    if (slice)
        memcpy((void *)&values->spare, slice, sizeof slice);
    pthread_mutex_unlock(&values->lock);
    return slice ? slice : malloc(sizeof(sit_slice_scores));
}

static void free_spare(sit_part_values *self) {
    while (self->spare)
        free(sit_take_slice(self));
}

static void drop_page(sit_part_values *self, page *own) {
    for (int i = 0; i < SIT_PAGE_SLICES; i++) {
        void *slice = own->scores[i];
        if (slice && slice != &self->draws)
            self->spare = memcpy(slice, (void *)&self->spare, sizeof slice);
    }
    if (own->lists != &self->draws)
        free(own->lists);
    self->held_bytes -= own->bytes;
    free(own);
}

/* Returns whether any of its pages are left. */
static bool drop_pages(sit_part_values *self, sit_part_source *source, uint32_t used_before) {
    bool any_left = false;
    for (size_t i = 0; i < 2 * (size_t)source->side_pages; i++) {
        page *own = source->pages[i];
        if (own && own->used_at >= used_before) {
            any_left = true;
        } else if (own) {
            drop_page(self, own);
            source->pages[i] = NULL;
        }
    }
    return any_left;
}

static void drop_unused(sit_part_values *self, uint32_t used_before) {
    for (sit_part_source **link = &self->sources, *source; (source = *link);) {
        if (drop_pages(self, source, used_before) || source->used_at >= used_before) {
            link = &source->next;
            continue;
        }
        *link = source->next;
        source->home->kept = NULL;
        self->held_bytes -= source->own_bytes;
        sit_stored_part_close(&source->stored);
        free(source);
    }
}

void sit_part_values_trim(sit_part_values *values, uint64_t most_bytes) {
    values->trims++;
    if (values->held_bytes <= most_bytes)
        return;
    free_spare(values);
    for (uint32_t age = values->trims; age && values->held_bytes > most_bytes / 4 * 3;) {
        age -= 1 + age / 4;
        drop_unused(values, values->trims - age);
    }
}

uint64_t sit_part_values_bytes(const sit_part_values *values) { return values->held_bytes; }

void sit_part_values_close(sit_part_values *values) {
    if (!values)
        return;
    drop_unused(values, UINT32_MAX);
    free_spare(values);
    for (known_ending *ending; (ending = values->endings); free(ending)) {
        values->endings = ending->next;
        for (int metric = 0; metric <= SIT_WORKED_OUT; metric++)
            sit_part_directory_clear(&ending->sources[metric], NULL);
    }
    for (int i = 0; values->readers && i < sit_pool_threads(values->options->pool); i++) {
        sit_decoder_free(values->readers[i].decoder);
        sit_chunk_delays_free(&values->readers[i].delays);
    }
    free(values->readers);
    sit_stock_close(&values->stock);
    sit_set_close(values->set);
    pthread_mutex_destroy(&values->lock);
    free(values);
}

static sit_status find_ending(sit_part_values *self, sit_material material, known_ending **found,
                              sit_error *error) {
    for (*found = self->endings; *found; *found = (*found)->next)
        if (memcmp(&(*found)->stocked->material, &material, sizeof material) == 0)
            return SIT_OK;
    const sit_stocked_ending *stocked = NULL;
    sit_status status = sit_stock_ending(&self->stock, material, &stocked, error);
    if (status != SIT_OK)
        return status;
    if (!(*found = calloc(1, sizeof **found)))
        return out_of_memory(error);
    (*found)->stocked = stocked;
    (*found)->next = self->endings;
    self->endings = *found;
    return SIT_OK;
}

static sit_status add_source(sit_part_values *self, const sit_stocked_ending *ending,
                             const sit_part *part, int metric, sit_part_entry *home,
                             sit_error *error) {
    uint32_t slices = sit_part_index_of(part).slices;
    uint32_t side_pages = (slices + SIT_PAGE_SLICES - 1) / SIT_PAGE_SLICES;
    size_t bytes = sizeof(sit_part_source) + 2 * (size_t)side_pages * sizeof(page *);
    sit_part_source *source = calloc(1, bytes);
    if (!source)
        return out_of_memory(error);
    source->home = home;
    source->metric = metric;
    source->index = sit_part_index_of(part);
    source->whole = ending->whole >> metric & 1;
    source->has_delays = sit_rules_can_restart_clock(self->options->rules, part->material);
    source->probed = metric == SIT_WORKED_OUT || !sit_stock_can_decode(ending, part, metric);
    source->page_positions =
        slices < SIT_PAGE_SLICES ? (size_t)slices * SIT_SLICE_POSITIONS : PAGE_POSITIONS;
    source->side_pages = side_pages;
    source->own_bytes = bytes;
    if (!source->probed) {
        const sit_stocked_file *file = NULL;
        const sit_part_entry *entry = sit_stock_find(ending, part, metric, &file);
        source->own_bytes += entry->head_bytes;
        sit_status status =
            sit_stored_part_open(&source->stored, file->file, &file->styles, entry, error);
        if (status != SIT_OK) {
            sit_stored_part_close(&source->stored);
            free(source);
            return status;
        }
    }
    self->held_bytes += source->own_bytes;
    source->next = self->sources;
    home->kept = self->sources = source;
    return SIT_OK;
}

static sit_status find_source(sit_part_values *self, const sit_part *part, int metric,
                              sit_part_source **source, sit_error *error) {
    known_ending *ending = NULL;
    sit_status status = find_ending(self, part->material, &ending, error);
    if (status != SIT_OK)
        return status;
    sit_part_directory *known = &ending->sources[metric];
    sit_part_entry fresh = {.pawns = {part->pawns[0], part->pawns[1]},
                            .shade = {part->shade[0], part->shade[1]}};
    if (!sit_part_directory_find(known, part) && !sit_part_directory_add(known, &fresh))
        return out_of_memory(error);
    sit_part_entry *home = sit_part_directory_find(known, part);
    if (!home->kept)
        status = add_source(self, ending->stocked, part, metric, home, error);
    if ((*source = home->kept))
        (*source)->used_at = self->trims;
    return status;
}

sit_status sit_part_source_of(sit_part_values *values, const sit_part *part, int metric,
                              sit_part_source **source, sit_error *error) {
    pthread_mutex_lock(&values->lock);
    sit_status status = find_source(values, part, metric, source, error);
    pthread_mutex_unlock(&values->lock);
    return status;
}

const sit_stored_part *sit_source_stored(const sit_part_source *source) {
    return source->probed ? NULL : &source->stored;
}

bool sit_source_is_restored(const sit_part_source *source, sit_color side) {
    return !source->probed && source->stored.manner & (unsigned)SIT_PART_LEAVES_SIDE << side;
}
