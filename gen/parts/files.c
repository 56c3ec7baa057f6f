/* An ending's files are opened when it is first asked about, and their directories stay in memory.
 * They have descriptors only during a read, or while the ending is being added to. Nearly all files
 * have the same few styles, so those are kept once.
 *
 * Results are added and committed before the distances that leave results to them. */
#include "gen/parts/files.h"

#include "gen/parts/coding/decode.h"
#include "gen/parts/coding/encode.h"
#include "gen/parts/coding/styles.h"
#include "tables/file/table.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

enum { ENDING_BUCKETS = 1024 };

/* For one metric of an ending. Any file may be NULL; the first is the one that is written. */
typedef struct {
    int count; /* 0 until it has been opened */
    sit_part_file **file;
} file_list;

typedef struct ending_files {
    struct ending_files *next;
    sit_material material;
    file_list of[SIT_METRICS];
} ending_files;

typedef struct known_styles {
    struct known_styles *next;
    sit_buffer bytes;
    sit_styles styles; /* ready to encode */
} known_styles;

struct sit_part_files {
    const sit_generate_options *options;
    sit_part_coder coder;
    ending_files *bucket[ENDING_BUCKETS];
    known_styles *styles;
    sit_buffer usual_styles[SIT_METRICS];

    ending_files *begun;
    unsigned whole; /* its metrics whose file is a whole table, and so gets nothing */
    sit_part_writer *writer[SIT_METRICS];
    double committed_at; /* in seconds */
};

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

sit_status sit_part_files_open(const sit_generate_options *options, const sit_kernels *kernels,
                               sit_pool *pool, sit_part_files **files, sit_error *error) {
    if (!(*files = calloc(1, sizeof **files)))
        return out_of_memory(error);
    (*files)->options = options;
    return sit_part_coder_open(&(*files)->coder, kernels, pool, error);
}

static void close_list(file_list *list) {
    while (list->count)
        sit_part_file_close(list->file[--list->count], NULL);
    free((void *)list->file);
    list->file = NULL;
}

void sit_part_files_close(sit_part_files *files) {
    if (!files)
        return;
    sit_part_files_end(files, NULL);
    for (int i = 0; i < ENDING_BUCKETS; i++)
        for (ending_files *ending; (ending = files->bucket[i]); free(ending)) {
            files->bucket[i] = ending->next;
            for (int metric = 0; metric < SIT_METRICS; metric++)
                close_list(&ending->of[metric]);
        }
    for (known_styles *known; (known = files->styles); free(known)) {
        files->styles = known->next;
        free(known->bytes.data);
        sit_styles_release(&known->styles);
    }
    for (int metric = 0; metric < SIT_METRICS; metric++)
        free(files->usual_styles[metric].data);
    sit_part_coder_close(&files->coder);
    free(files);
}

/* NULL if memory is short. */
static ending_files *ending_of(sit_part_files *files, sit_material material) {
    unsigned hash = 0;
    for (int i = 0; i < 2 * SIT_PIECE_KINDS; i++)
        hash = 5 * hash + material.men[i % 2][i / 2];
    ending_files **place = &files->bucket[hash % ENDING_BUCKETS];
    while (*place && !sit_material_equal((*place)->material, material))
        place = &(*place)->next;
    if (!*place && (*place = calloc(1, sizeof **place)))
        (*place)->material = material;
    return *place;
}

/* It takes the file over. */
static sit_status add_to_list(file_list *list, sit_part_file *file, sit_error *error) {
    sit_part_file **more =
        realloc((void *)list->file, ((size_t)list->count + 1) * sizeof(sit_part_file *));
    if (!more) {
        sit_part_file_close(file, NULL);
        return out_of_memory(error);
    }
    list->file = more;
    list->file[list->count++] = file;
    return SIT_OK;
}

static sit_status open_list(const sit_part_files *files, ending_files *ending, sit_metric metric,
                            sit_error *error) {
    file_list *list = &ending->of[metric];
    if (list->count)
        return SIT_OK;
    const sit_rules *rules = files->options->rules;
    sit_path_walk walk;
    sit_path_walk_start(&walk, sit_read_dirs(files->options), ending->material, metric);
    sit_status status = add_to_list(list, NULL, error);
    while (status == SIT_OK && (status = sit_path_walk_on(&walk, rules, error)) == SIT_OK) {
        sit_part_file *file = NULL;
        status = sit_part_file_try(&walk, rules, &file, error);
        if (status == SIT_OK || status == SIT_MISSING)
            status = file ? add_to_list(list, file, error) : SIT_OK;
    }
    if (status == SIT_MISSING)
        return SIT_OK;
    close_list(list);
    return status;
}

static sit_status styles_of(sit_part_files *files, const sit_part_file *file,
                            const sit_styles **styles, sit_error *error) {
    size_t size = file->styles.size;
    known_styles *known = files->styles;
    while (known && (known->bytes.size != size ||
                     (size && memcmp(known->bytes.data, file->styles.data, size) != 0)))
        known = known->next;
    if (known) {
        *styles = &known->styles;
        return SIT_OK;
    }
    if (!(known = calloc(1, sizeof *known)))
        return out_of_memory(error);
    known->next = files->styles;
    files->styles = known;
    *styles = &known->styles;
    /* Until it is whole it matches no file. */
    known->bytes.size = SIZE_MAX;
    sit_status status = sit_part_file_styles(file, &known->styles, error);
    for (int i = 0; i < known->styles.count && status == SIT_OK; i++)
        if (known->styles.style[i].model && !sit_model_prepare(known->styles.style[i].model))
            status = out_of_memory(error);
    sit_buffer copy = {0};
    if (status == SIT_OK && size)
        sit_put_bytes(&copy, file->styles.data, size);
    if (status == SIT_OK && copy.failed)
        status = out_of_memory(error);
    if (status == SIT_OK)
        known->bytes = copy;
    return status;
}

typedef struct {
    sit_part_file *file;
    const sit_part_entry *entry; /* NULL for none */
} found_part;

static bool leaves_side(const sit_part_entry *entry, sit_color side) {
    return entry->manner & SIT_PART_LEAVES_SIDE << side;
}

/* Only a side of DTM can be restored, and nothing here reads DTZ. A part that leaves anything else
 * to a search is as good as not there. So is one that leaves results, once a whole table has taken
 * the place of those. */
static sit_status find_part(sit_part_files *files, const sit_part *part, sit_metric metric,
                            found_part *found, sit_error *error) {
    *found = (found_part){0};
    ending_files *ending = ending_of(files, part->material);
    sit_status status = ending ? open_list(files, ending, metric, error) : out_of_memory(error);
    for (int i = 0; status == SIT_OK && i < ending->of[metric].count && !found->entry; i++) {
        sit_part_file *file = ending->of[metric].file[i];
        const sit_part_entry *entry = file ? sit_part_directory_find(&file->directory, part) : NULL;
        if (!entry || entry->manner & SIT_PART_LEAVES_CAPTURES)
            continue;
        found_part results = {0};
        bool leaves_results = entry->manner & SIT_PART_LEAVES_RESULTS;
        if (leaves_results)
            status = find_part(files, part, SIT_WDL, &results, error);
        if (leaves_results ? results.entry != NULL : !entry->manner)
            *found = (found_part){file, entry};
    }
    return status;
}

sit_status sit_part_files_find(sit_part_files *files, const sit_part *part, unsigned wanted,
                               unsigned *found, sit_error *error) {
    *found = 0;
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        found_part place = {0};
        if (wanted >> metric & 1)
            status = find_part(files, part, metric, &place, error);
        *found |= (unsigned)(place.entry != NULL) << metric;
    }
    return status;
}

sit_status sit_part_files_leave(sit_part_files *files, const sit_part *part, sit_metric metric,
                                sit_color side, bool *leaves, sit_error *error) {
    found_part found;
    sit_status status = find_part(files, part, metric, &found, error);
    *leaves = found.entry && leaves_side(found.entry, side);
    return status;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static sit_status commit(sit_part_files *files, bool last, sit_error *error) {
    if (!files->begun || (!last && seconds_now() < files->committed_at + 1))
        return SIT_OK;
    sit_status status = SIT_OK;
    for (int metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        if (files->writer[metric])
            status = sit_part_writer_commit(files->writer[metric], last, error);
    files->committed_at = seconds_now();
    return status;
}

/* The files that one read keeps open. Past so many, a file is opened each time that it is read. */
enum { MOST_HELD = 64 };
typedef struct {
    sit_part_file *file[MOST_HELD];
    size_t count;
} held_files;

static sit_status list_files(sit_part_files *files, sit_metric metric, sit_side_to_read *side,
                             held_files *held, sit_error *error) {
    const sit_part *part = &side->scores->index.part;
    found_part found;
    sit_status status = find_part(files, part, metric, &found, error);
    if (status != SIT_OK)
        return status;
    char name[SIT_PART_NAME_BYTES];
    if (!found.entry || leaves_side(found.entry, side->scores->side))
        return sit_fail(error, SIT_MISSING, "no file has the %s of %s", sit_metric_name(metric),
                        sit_part_name(part, name));
    if (metric == SIT_DTH)
        status = list_files(files, sit_running_metric(files->options->rules, part->material), side,
                            held, error);
    else if (found.entry->manner & SIT_PART_LEAVES_RESULTS)
        status = list_files(files, SIT_WDL, side, held, error);
    if (status != SIT_OK || (!found.entry->head_bytes && metric != SIT_DTH))
        return status;
    if (found.file->file == SIT_NO_FILE && held->count < MOST_HELD) {
        held->file[held->count++] = found.file;
        status = sit_part_file_hold(found.file, error);
    }
    assert(side->count < SIT_MAX_FILES_OF_A_SIDE);
    sit_filed_part *from = &side->from[side->count++];
    *from = (sit_filed_part){found.file, NULL, found.entry};
    return status == SIT_OK ? styles_of(files, found.file, &from->styles, error) : status;
}

sit_status sit_part_files_read(sit_part_files *files, sit_metric metric,
                               sit_part_scores *const *scores, size_t count, sit_error *error) {
    sit_side_to_read *sides = malloc((count + 1) * sizeof *sides);
    if (!sides)
        return out_of_memory(error);
    sit_status status = commit(files, false, error);
    held_files held = {.count = 0};
    size_t listed = 0;
    for (size_t i = 0; i < count && status == SIT_OK; i++) {
        sides[listed] = (sit_side_to_read){.scores = scores[i]};
        status = list_files(files, metric, &sides[listed], &held, error);
        listed += sides[listed].count != 0;
    }
    if (status == SIT_OK)
        status = sit_decode_parts(&files->coder, sides, listed, error);
    while (held.count)
        sit_part_file_let_go(held.file[--held.count]);
    free(sides);
    return status;
}

sit_status sit_part_files_begin(sit_part_files *files, sit_material material, sit_error *error) {
    assert(!files->begun);
    if (!(files->begun = ending_of(files, material)))
        return out_of_memory(error);
    files->whole = 0;
    files->committed_at = seconds_now();
    for (int metric = 0; metric < SIT_METRICS; metric++)
        close_list(&files->begun->of[metric]);
    return SIT_OK;
}

sit_status sit_part_files_end(sit_part_files *files, sit_error *error) {
    sit_status status = commit(files, true, error);
    for (int metric = 0; files->begun && metric < SIT_METRICS; metric++) {
        file_list *list = &files->begun->of[metric];
        sit_part_writer_close(files->writer[metric]);
        if (files->writer[metric])
            sit_part_file_let_go(list->file[0]);
        files->writer[metric] = NULL;
        if (status != SIT_OK)
            close_list(list);
    }
    files->begun = NULL;
    return status;
}

/* Leaves no writer if the file is a whole table. */
static sit_status open_writer(sit_part_files *files, sit_metric metric, sit_error *error) {
    const sit_generate_options *options = files->options;
    ending_files *ending = files->begun;
    if (files->writer[metric] || files->whole >> metric & 1)
        return SIT_OK;
    sit_table *table = NULL;
    sit_status status =
        sit_table_open_in(options->dir, options->rules, ending->material, metric, &table, error);
    sit_table_close(table);
    files->whole |= (unsigned)(status == SIT_OK) << metric;
    if (status != SIT_MISSING)
        return status;
    char path[SIT_PATH_BYTES];
    status = sit_table_path(options->dir, options->rules, ending->material, metric, path, error);
    if (status != SIT_OK || (status = open_list(files, ending, metric, error)) != SIT_OK)
        return status;
    sit_buffer *styles = &files->usual_styles[metric];
    if (!styles->size)
        sit_put_usual_styles(metric, styles);
    sit_part_writer *writer = NULL;
    sit_part_file *file = NULL;
    status = sit_part_writer_open(path, options->rules, ending->material, metric, styles, &writer,
                                  &file, error);
    if (status != SIT_OK) {
        sit_part_writer_close(writer);
        sit_part_file_close(file, NULL);
        return status;
    }
    file_list *list = &ending->of[metric];
    for (int i = 1; i < list->count; i++)
        if (list->file[i] && strcmp(list->file[i]->path, path) == 0) {
            sit_part_file_close(list->file[i], NULL);
            list->file[i] = NULL;
        }
    list->file[0] = file;
    files->writer[metric] = writer;
    return SIT_OK;
}

/* `all` has both sides of each part, and `chosen` has room for as many. */
static sit_status add_to_file(sit_part_files *files, sit_metric metric,
                              const sit_solved_part *parts, size_t count,
                              const sit_side_to_code *all, sit_side_to_code *chosen,
                              uint64_t *bytes, sit_error *error) {
    sit_status status = open_writer(files, metric, error);
    if (status != SIT_OK || !files->writer[metric])
        return status;
    const sit_part_file *file = files->begun->of[metric].file[0];
    const sit_styles *styles = NULL;
    status = styles_of(files, file, &styles, error);
    size_t sides = 0;
    for (size_t i = 0; i < count && status == SIT_OK; i++) {
        if (!(parts[i].metrics >> metric & 1))
            continue;
        found_part results = {0};
        /* Where a count can run, the results may come later, or be those of another clock. */
        if (metric == SIT_DTZ ||
            (metric == SIT_DTM && !sit_rules_count_can_run(&file->rules, file->material)))
            status = find_part(files, &parts[i].side[0].index.part, SIT_WDL, &results, error);
        for (size_t side = 2 * i; side < 2 * i + 2; side++, sides++) {
            chosen[sides] = all[side];
            chosen[sides].styles = styles;
            chosen[sides].is_left = metric != SIT_WDL && parts[i].leaves[side % 2];
            chosen[sides].content = (sit_part_content){
                metric, results.entry != NULL,
                results.entry ? sit_lengths_of(&file->rules, metric) : SIT_PLIES_OF_WINS};
        }
    }
    uint64_t before = file->known.end;
    if (status == SIT_OK)
        status = sit_encode_parts(&files->coder, chosen, sides, file->seed, files->writer[metric],
                                  error);
    *bytes += file->known.end - before;
    return status;
}

sit_status sit_part_files_add(sit_part_files *files, sit_metric solved,
                              const sit_solved_part *parts, size_t count, uint64_t *bytes,
                              sit_error *error) {
    sit_side_to_code *sides = calloc(4 * count + 1, sizeof *sides);
    if (!sides)
        return out_of_memory(error);
    unsigned metrics = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        sides[i].scores = &parts[i / 2].side[i % 2];
        sides[i].census = sit_part_scores_census(sides[i].scores);
        metrics |= parts[i / 2].metrics;
        assert(sit_material_equal(sides[i].scores->index.part.material, files->begun->material));
    }
    assert(!(metrics & ~(1U << SIT_WDL | 1U << solved)));
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric <= solved && status == SIT_OK; metric++)
        if (metrics >> metric & 1)
            status =
                add_to_file(files, metric, parts, count, sides, sides + 2 * count, bytes, error);
    free(sides);
    return status == SIT_OK ? commit(files, false, error) : status;
}

sit_status sit_part_files_add_delays(sit_part_files *files, const sit_solved_part *parts,
                                     size_t count, sit_delay_lister *list, void *context,
                                     uint64_t *bytes, sit_error *error) {
    sit_side_to_code *sides = calloc(4 * count + 1, sizeof *sides);
    if (!sides)
        return out_of_memory(error);
    for (size_t i = 0; i < 2 * count; i++) {
        sides[i].scores = &parts[i / 2].side[i % 2];
        sides[i].delays = (sit_delay_source){list, context, i / 2};
    }
    sit_status status = sit_take_delay_censuses(&files->coder, sides, 2 * count, error);
    if (status == SIT_OK)
        status = add_to_file(files, SIT_DTH, parts, count, sides, sides + 2 * count, bytes, error);
    free(sides);
    return status == SIT_OK ? commit(files, false, error) : status;
}
