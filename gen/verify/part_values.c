#include "gen/verify/part_values.h"

#include "gen/verify/probing.h"
#include "tables/codec/delays.h"
#include "tables/file/part_stock.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    PAGE_POSITIONS = SIT_PAGE_SLICES * SIT_SLICE_POSITIONS,
    /* The gap keeps the same place of each slice in a different set of the processor's cache. */
    SLICE_SCORES = SIT_SLICE_POSITIONS + 96
};

typedef struct {
    /* Scores; or starts and then items, for lists. NULL unless it is held. */
    _Atomic(void *) data;
    uint32_t bytes; /* 0 for `draws`, which stands for no lists too */
    _Atomic(uint32_t) used_at;
} page;

struct sit_part_source {
    sit_part_source *next;
    sit_part_entry *home; /* which keeps it */
    uint32_t used_at;     /* by the number of trims */
    int metric;
    sit_part part;
    bool probed;
    bool has_delays; /* whether its ending can have any */
    sit_stored_part stored;
    uint64_t own_bytes;
    size_t page_positions;
    uint32_t side_pages;
    page pages[]; /* white's, then black's */
};

/* The sources of one ending. */
typedef struct known_ending {
    struct known_ending *next;
    const sit_stocked_ending *stocked;
    sit_part_directory sources[SIT_WORKED_OUT + 1];
} known_ending;

typedef struct {
    sit_decoder *decoder;
    sit_score stored[PAGE_POSITIONS];
    sit_chunk_delays delays;
} page_reader;

struct sit_part_values {
    const sit_verify_options *options;
    sit_set *set;
    page_reader *readers; /* by worker */
    uint32_t trims;
    _Atomic(uint64_t) held_bytes;
    sit_shared_score draws[SIT_PAGE_SLICES * SLICE_SCORES]; /* every page that has nothing else */

    pthread_mutex_t lock; /* guards the rest */
    sit_part_stock stock;
    known_ending *endings;
    sit_part_source *sources;
};

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

sit_status sit_part_values_open(const sit_verify_options *options, uint64_t cache_bytes,
                                sit_part_values **values, sit_error *error) {
    sit_part_values *self = *values = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->options = options;
    self->stock = (sit_part_stock){options->path_list, options->rules, NULL};
    pthread_mutex_init(&self->lock, NULL);
    for (size_t i = 0; i < sizeof self->draws / sizeof *self->draws; i++)
        atomic_init(&self->draws[i], SIT_SCORE_DRAW);
    int threads = sit_pool_threads(options->pool);
    if (!(self->readers = calloc((size_t)threads, sizeof *self->readers)))
        return out_of_memory(error);
    for (int i = 0; i < threads; i++)
        if (!(self->readers[i].decoder = sit_decoder_new()))
            return out_of_memory(error);
    return sit_set_open(options->path_list, options->rules, (size_t)cache_bytes, &self->set, error);
}

sit_shared_score *sit_part_values_draws(sit_part_values *values) { return values->draws; }

/* Returns whether any of its pages are left. */
static bool drop_pages(sit_part_values *self, sit_part_source *source, uint32_t used_before) {
    bool any_left = false;
    for (page *own = source->pages; own < source->pages + 2 * (size_t)source->side_pages; own++) {
        if (!own->bytes)
            continue;
        if (own->used_at >= used_before) {
            any_left = true;
            continue;
        }
        free(own->data);
        own->data = NULL;
        self->held_bytes -= own->bytes;
        own->bytes = 0;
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
    for (uint32_t age = values->trims; age && values->held_bytes > most_bytes / 4 * 3;) {
        age -= 1 + age / 4;
        drop_unused(values, values->trims - age);
    }
}

void sit_part_values_close(sit_part_values *values) {
    if (!values)
        return;
    drop_unused(values, UINT32_MAX);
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

static bool can_be_decoded(const sit_stocked_ending *ending, const sit_part *part,
                           sit_metric metric) {
    const sit_stocked_file *file = NULL;
    const sit_part_entry *entry = sit_stock_find(ending, part, metric, &file);
    return entry && (!entry->manner || (entry->manner == SIT_PART_LEAVES_RESULTS &&
                                        can_be_decoded(ending, part, SIT_WDL)));
}

static sit_status add_source(sit_part_values *self, const sit_stocked_ending *ending,
                             const sit_part *part, int metric, sit_part_entry *home,
                             sit_error *error) {
    uint32_t slices = sit_part_index_of(part).slices;
    uint32_t side_pages = (slices + SIT_PAGE_SLICES - 1) / SIT_PAGE_SLICES;
    size_t bytes = sizeof(sit_part_source) + 2 * (size_t)side_pages * sizeof(page);
    sit_part_source *source = calloc(1, bytes);
    if (!source)
        return out_of_memory(error);
    source->home = home;
    source->metric = metric;
    source->part = *part;
    source->has_delays = sit_rules_can_restart_clock(self->options->rules, part->material);
    source->probed = metric == SIT_WORKED_OUT || !can_be_decoded(ending, part, metric);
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

static sit_status decode_block(sit_decoder *decoder, const sit_part_source *source, sit_color side,
                               uint32_t block, sit_error *error) {
    sit_reader bytes;
    sit_status status =
        sit_stored_part_fetch(&source->stored, side, block / SIT_SHELF_BLOCKS,
                              1ULL << block % SIT_SHELF_BLOCKS, &decoder->input, &bytes, error);
    if (status != SIT_OK ||
        sit_decode_block(decoder, &source->stored.side[side].own.coding, side, block, bytes))
        return status;
    return sit_fail_decoding_part(&source->stored, decoder, error);
}

/* Fills `reader->stored`. */
static sit_status decode_page(page_reader *reader, const sit_part_source *source, sit_color side,
                              uint32_t number, bool *any_listed, sit_error *error) {
    const sit_stored_side *stored = &source->stored.side[side];
    const sit_coding *coding = &stored->own.coding;
    uint32_t count = stored->blocks ? PAGE_POSITIONS >> coding->block_bits : 0;
    *any_listed = false;
    for (uint32_t i = 0; i < count; i++)
        *any_listed |= sit_block_is_listed(stored, number * count + i);
    for (size_t i = 0; i < source->page_positions; i++)
        reader->stored[i] = SIT_SCORE_DRAW;
    for (uint32_t i = 0, block = number * count; i < count; i++, block++) {
        if (!sit_block_is_listed(stored, block))
            continue;
        sit_status status = decode_block(reader->decoder, source, side, block, error);
        if (status != SIT_OK)
            return status;
        sit_expand_block(reader->decoder, coding, reader->stored + (i << coding->block_bits));
    }
    return SIT_OK;
}

static sit_status results_of_page(sit_part_values *self, int worker, const sit_part_source *source,
                                  sit_color side, uint32_t number, sit_shared_score **results,
                                  sit_error *error) {
    sit_part_source *wdl = NULL;
    sit_status status = sit_part_source_of(self, &source->part, SIT_WDL, &wdl, error);
    return status == SIT_OK
               ? sit_source_slice(self, worker, wdl, side, number * SIT_PAGE_SLICES, results, error)
               : status;
}

static size_t score_bytes(const sit_part_source *source) {
    size_t gaps =
        source->page_positions / SIT_SLICE_POSITIONS * (SLICE_SCORES - SIT_SLICE_POSITIONS);
    return (source->page_positions + gaps) * sizeof(sit_shared_score);
}

/* Decoded results are never written, so they can be read as plain scores. */
static void add_signs(const sit_rules *rules, int metric, const sit_shared_score *shared,
                      sit_score scores[SIT_SLICE_POSITIONS]) {
    sit_score results[SIT_SLICE_POSITIONS];
    memcpy(results, (const void *)shared, sizeof results);
    if (metric == SIT_DTZ)
        for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++)
            scores[i] = sit_dtz_beside(scores[i], results[i]);
    else
        for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++)
            scores[i] = sit_mate_beside(rules, scores[i], results[i]);
}

static sit_status read_page(sit_part_values *self, int worker, const sit_part_source *source,
                            sit_color side, uint32_t number, sit_shared_score **scores,
                            sit_error *error) {
    page_reader *reader = &self->readers[worker];
    sit_shared_score *results = NULL;
    bool any_listed = false;
    sit_status status = SIT_OK;
    if (source->stored.manner)
        status = results_of_page(self, worker, source, side, number, &results, error);
    if (status == SIT_OK && !source->probed && results != self->draws)
        status = decode_page(reader, source, side, number, &any_listed, error);
    *scores = self->draws;
    if (status != SIT_OK || (!source->probed && !any_listed && (!results || results == *scores)))
        return status;
    if (!(*scores = calloc(1, score_bytes(source))))
        return out_of_memory(error);
    for (size_t i = 0; i < source->page_positions / SIT_SLICE_POSITIONS && !source->probed; i++) {
        sit_score *slice = reader->stored + i * SIT_SLICE_POSITIONS;
        if (results)
            add_signs(self->options->rules, source->metric, results + i * SLICE_SCORES, slice);
        memcpy((void *)(*scores + i * SLICE_SCORES), slice, SIT_SLICE_POSITIONS * sizeof *slice);
    }
    return SIT_OK;
}

static page *use_page(const sit_part_values *self, sit_part_source *source, sit_color side,
                      uint32_t slice) {
    page *own = &source->pages[side * source->side_pages + slice / SIT_PAGE_SLICES];
    if (atomic_load_explicit(&own->used_at, memory_order_relaxed) != self->trims)
        atomic_store_explicit(&own->used_at, self->trims, memory_order_relaxed);
    return own;
}

/* Another thread may have been quicker. */
static void hold(sit_part_values *self, page *own, void *data, size_t bytes) {
    void *none = NULL;
    bool is_first = atomic_compare_exchange_strong(&own->data, &none, data);
    if (data == self->draws)
        return;
    if (is_first)
        self->held_bytes += own->bytes = (uint32_t)bytes;
    else
        free(data);
}

static size_t first_place(uint32_t slice) {
    return (size_t)(slice % SIT_PAGE_SLICES) * SIT_SLICE_POSITIONS;
}

sit_status sit_source_slice(sit_part_values *values, int worker, sit_part_source *source,
                            sit_color side, uint32_t slice, sit_shared_score **scores,
                            sit_error *error) {
    page *own = use_page(values, source, side, slice);
    if (!own->data) {
        sit_shared_score *read = NULL;
        sit_status status =
            read_page(values, worker, source, side, slice / SIT_PAGE_SLICES, &read, error);
        if (status != SIT_OK)
            return status;
        hold(values, own, (void *)read, score_bytes(source));
    }
    *scores = (sit_shared_score *)own->data + (size_t)(slice % SIT_PAGE_SLICES) * SLICE_SCORES;
    return SIT_OK;
}

static sit_status hold_lists(sit_part_values *self, const sit_part_source *source, page *own,
                             const uint32_t *starts, const void *items, size_t item_bytes,
                             sit_error *error) {
    size_t start_bytes = (source->page_positions + 1) * sizeof *starts;
    void *data = item_bytes ? malloc(start_bytes + item_bytes) : (void *)self->draws;
    if (!data)
        return out_of_memory(error);
    if (item_bytes)
        memcpy((char *)memcpy(data, starts, start_bytes) + start_bytes, items, item_bytes);
    hold(self, own, data, start_bytes + item_bytes);
    return SIT_OK;
}

/* Returns the page's items; NULL if it has none, or is not held. */
static const void *lists_of(const sit_part_values *self, const sit_part_source *source,
                            const page *own, uint32_t slice, sit_slice_lists *lists) {
    const uint32_t *starts = own->data;
    if (!starts || (const void *)starts == (const void *)self->draws)
        return NULL;
    lists->starts = starts + first_place(slice);
    return starts + source->page_positions + 1;
}

static sit_status read_delays(sit_part_values *self, page_reader *reader,
                              const sit_part_source *source, sit_color side, uint32_t number,
                              page *own, sit_error *error) {
    const sit_stored_side *stored = &source->stored.side[side];
    const sit_coding *coding = &stored->own.coding;
    sit_chunk_delays *read = &reader->delays;
    size_t count = 0;
    for (size_t at = 0; stored->blocks && at < source->page_positions;
         at += (size_t)1 << coding->block_bits) {
        uint32_t block = (uint32_t)(((uint64_t)number * PAGE_POSITIONS + at) >> coding->block_bits);
        bool listed = sit_block_is_listed(stored, block);
        sit_status status =
            listed ? decode_block(reader->decoder, source, side, block, error) : SIT_OK;
        if (status != SIT_OK)
            return status;
        size_t more = listed ? reader->decoder->entries : 0;
        if (!sit_expand_delays(coding, reader->decoder->words, more, at, read))
            return out_of_memory(error);
        count += more;
    }
    return hold_lists(self, source, own, read->first, read->delays, count * sizeof *read->delays,
                      error);
}

bool sit_source_has_delays(const sit_part_source *source) { return source->has_delays; }

sit_status sit_source_delays(sit_part_values *values, int worker, sit_part_source *source,
                             sit_color side, uint32_t slice, sit_slice_lists *lists,
                             sit_error *error) {
    *lists = (sit_slice_lists){.probed = source->probed && source->has_delays};
    if (source->probed)
        return SIT_OK;
    page *own = use_page(values, source, side, slice);
    sit_status status = own->data ? SIT_OK
                                  : read_delays(values, &values->readers[worker], source, side,
                                                slice / SIT_PAGE_SLICES, own, error);
    lists->delays = lists_of(values, source, own, slice, lists);
    return status;
}

sit_status sit_source_lists(sit_part_values *values, sit_part_source *source, uint32_t slice,
                            sit_list_maker *make, const void *context, sit_slice_lists *lists,
                            sit_error *error) {
    page *own = use_page(values, source, SIT_BLACK, slice);
    sit_status status = SIT_OK;
    if (!own->data) {
        sit_page_lists made = {.starts = calloc(source->page_positions + 1, sizeof *made.starts)};
        status = made.starts
                     ? make(context, slice - slice % SIT_PAGE_SLICES,
                            (uint32_t)(source->page_positions / SIT_SLICE_POSITIONS), &made, error)
                     : out_of_memory(error);
        if (status == SIT_OK)
            status = made.items.failed ? out_of_memory(error)
                                       : hold_lists(values, source, own, made.starts,
                                                    made.items.data, made.items.size, error);
        free(made.starts);
        free(made.items.data);
    }
    *lists = (sit_slice_lists){0};
    lists->steps = lists_of(values, source, own, slice, lists);
    return status;
}

sit_status sit_part_values_probe_steps(sit_part_values *values, const sit_position *position,
                                       sit_score dtm, bool only_fresh,
                                       sit_clock_step list[SIT_STEP_LIST_ROOM], sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, values->set, error);
    sit_status status = sit_probe_steps(&prober, position, dtm, only_fresh, list);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

sit_status sit_part_values_probe(sit_part_values *values, const sit_position *position,
                                 sit_onward onward, sit_shared_score *score, sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, values->set, error);
    sit_score found = SIT_SCORE_NONE;
    sit_status status = sit_probe_onward(&prober, position, onward, &found);
    if (status == SIT_OK)
        atomic_store_explicit(score, found, memory_order_relaxed);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}
