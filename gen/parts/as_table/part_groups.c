#include "gen/parts/as_table/part_groups.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct sit_group_reader {
    _Alignas(64) sit_score group[SIT_RUN_GROUP_SCORES];
    sit_score decoded[2][SIT_RUN_GROUP_SCORES]; /* a part's own, and its results */
    const sit_grouped_parts *ending;
    sit_decoder *decoder;
    size_t heads_of; /* one more than the number of the part whose heads these are */
    sit_stored_part own, results;
};

static void choose_work_path(sit_grouped_parts *ending) {
    char beside[SIT_PATH_BYTES];
    snprintf(beside, sizeof beside, "%s", ending->own.files->file->path);
    const char *folder = dirname(beside);
    const char *temporary = getenv("TMPDIR");
    if (access(folder, W_OK) != 0)
        folder = temporary && *temporary ? temporary : "/var/tmp";
    snprintf(ending->work_path, sizeof ending->work_path, "%s/sitb-%ld", folder, (long)getpid());
}

sit_status sit_grouped_parts_open(sit_grouped_parts *ending, const char *path_list,
                                  const sit_rules *rules, sit_material material, sit_metric metric,
                                  sit_pool *pool, sit_error *error) {
    *ending = (sit_grouped_parts){0};
    sit_status status = sit_all_parts_open(&ending->own, path_list, rules, material, metric, error);
    if (status == SIT_OK)
        status = sit_kernels_choose(NULL, &ending->kernels, error);
    if (status == SIT_OK && metric != SIT_WDL)
        status = sit_all_parts_open(&ending->results, path_list, rules, material, SIT_WDL, error);
    if (status != SIT_OK)
        return status;
    size_t slices = sit_part_index_of(ending->own.parts).slices;
    size_t spare = SIT_RUN_GROUP_SLICES - 1;
    ending->part_slices = slices < SIT_RUN_GROUP_SLICES ? slices : (slices + spare) & ~spare;
    ending->groups = (ending->own.count * ending->part_slices + spare) / SIT_RUN_GROUP_SLICES;
    choose_work_path(ending);
    const sit_restorer_options options = {
        path_list, rules, pool, ending->work_path, ending->own.parts, ending->own.count};
    return metric == SIT_DTM ? sit_restorer_open(&options, &ending->restorer, error) : SIT_OK;
}

sit_status sit_grouped_parts_prepare(const sit_grouped_parts *ending, size_t first, size_t end,
                                     sit_error *error) {
    size_t each = ending->part_slices;
    size_t end_part = (end * SIT_RUN_GROUP_SLICES + each - 1) / each;
    return ending->restorer
               ? sit_restorer_take(ending->restorer, first * SIT_RUN_GROUP_SLICES / each,
                                   end_part < ending->own.count ? end_part : ending->own.count,
                                   error)
               : SIT_OK;
}

void sit_grouped_parts_end_reading(sit_grouped_parts *ending) {
    sit_restorer_close(ending->restorer);
    ending->restorer = NULL;
}

void sit_grouped_parts_close(sit_grouped_parts *ending) {
    sit_grouped_parts_end_reading(ending);
    sit_all_parts_close(&ending->own);
    sit_all_parts_close(&ending->results);
}

sit_group_reader *sit_group_reader_new(const sit_grouped_parts *ending) {
    sit_group_reader *reader = aligned_alloc(_Alignof(sit_group_reader), sizeof *reader);
    if (!reader)
        return NULL;
    memset(reader, 0, sizeof *reader);
    reader->ending = ending;
    if ((reader->decoder = sit_decoder_new()))
        return reader;
    free(reader);
    return NULL;
}

static void close_heads(sit_group_reader *reader) {
    sit_stored_part_close(&reader->own);
    sit_stored_part_close(&reader->results);
    reader->heads_of = 0;
}

void sit_group_reader_free(sit_group_reader *reader) {
    if (!reader)
        return;
    close_heads(reader);
    sit_decoder_free(reader->decoder);
    free(reader);
}

static sit_status read_heads(sit_group_reader *reader, size_t part, sit_error *error) {
    if (reader->heads_of == part + 1)
        return SIT_OK;
    close_heads(reader);
    sit_status status = sit_all_parts_read_head(&reader->ending->own, part, &reader->own, error);
    if (status == SIT_OK && reader->own.manner & SIT_PART_LEAVES_RESULTS)
        status = sit_all_parts_read_head(&reader->ending->results, part, &reader->results, error);
    reader->heads_of = status == SIT_OK ? part + 1 : 0;
    return status;
}

/* A bit for each listed block of the group, within their shelf. */
static uint64_t listed_in(const sit_stored_side *side, uint32_t group, uint32_t *shelf) {
    if (!side->blocks)
        return 0;
    uint32_t count = SIT_RUN_GROUP_SCORES >> side->own.coding.block_bits;
    *shelf = group * count / SIT_SHELF_BLOCKS;
    return side->shelf[*shelf].listed & ~0ULL >> (64 - count) << group * count % SIT_SHELF_BLOCKS;
}

static sit_status decode_group(const sit_group_reader *reader, const sit_stored_part *part,
                               sit_color side, uint32_t group, sit_score *scores,
                               sit_error *error) {
    const sit_coding *coding = &part->side[side].own.coding;
    size_t slices = reader->ending->part_slices;
    sit_fill_with_draws(scores, slices < SIT_RUN_GROUP_SLICES ? slices * SIT_SLICE_POSITIONS
                                                              : SIT_RUN_GROUP_SCORES);
    uint32_t shelf = 0;
    uint64_t wanted = listed_in(&part->side[side], group, &shelf);
    sit_reader blocks[SIT_SHELF_BLOCKS];
    sit_status status = wanted ? sit_stored_part_fetch(part, side, shelf, wanted,
                                                       &reader->decoder->input, blocks, error)
                               : SIT_OK;
    size_t most = coding->method == SIT_BY_VOTE ? SIT_MOST_ABREAST : 1;
    for (sit_block_run run = {coding, side, 0, 0, blocks}; wanted && status == SIT_OK;
         run.blocks += run.count) {
        size_t first = (size_t)sit_pop(&wanted);
        for (run.count = 1;
             run.count < most && wanted && (size_t)sit_first(wanted) == first + run.count;
             run.count++)
            sit_pop(&wanted);
        size_t at = (first << coding->block_bits) % SIT_RUN_GROUP_SCORES;
        if (reader->ending->kernels->read_run(reader->decoder, &run, scores + at) < run.count)
            status = sit_fail_decoding_part(part, reader->decoder, error);
    }
    return status;
}

static sit_status get_restored(sit_group_reader *reader, const sit_part_scores *restored,
                               size_t first, size_t count, sit_error *error) {
    sit_score *to = reader->decoded[0];
    sit_fill_with_draws(to, count * SIT_SLICE_POSITIONS);
    for (size_t slice = first; slice < first + count && slice < restored->index.slices; slice++)
        sit_part_scores_get(restored, (uint32_t)slice, to + (slice - first) * SIT_SLICE_POSITIONS);
    return sit_score_room_status(restored->room, error);
}

/* Up to a group of the part's slices, from `first` on. */
static sit_status read_slices(sit_group_reader *reader, sit_color side, size_t first, size_t count,
                              const sit_score **scores, sit_error *error) {
    uint32_t group = (uint32_t)(first / SIT_RUN_GROUP_SLICES);
    const sit_restorer *restorer = reader->ending->restorer;
    const sit_part_scores *restored =
        restorer ? sit_restored_side(restorer, reader->heads_of - 1, side) : NULL;
    *scores = reader->decoded[0];
    if (restored)
        return get_restored(reader, restored, first, count, error);
    if ((reader->own.manner | reader->results.manner) &
        (SIT_PART_LEAVES_CAPTURES | SIT_PART_LEAVES_SIDE << side))
        return sit_fail(error, SIT_BAD_INPUT,
                        "%s leaves too much to its reader, and so can only be probed",
                        reader->own.file->path);
    bool leaves_results = reader->own.manner & SIT_PART_LEAVES_RESULTS;
    const sit_stored_part *signs = leaves_results ? &reader->results : &reader->own;
    uint32_t shelf = 0;
    *scores = NULL;
    if (!listed_in(&signs->side[side], group, &shelf))
        return SIT_OK;
    *scores = reader->decoded[leaves_results];
    sit_status status = decode_group(reader, &reader->own, side, group, reader->decoded[0], error);
    if (status != SIT_OK || !leaves_results)
        return status;
    status = decode_group(reader, signs, side, group, reader->decoded[1], error);
    const sit_part_file *file = reader->own.file;
    for (size_t at = 0; at < count * SIT_SLICE_POSITIONS; at += SIT_SLICE_POSITIONS)
        reader->ending->kernels->sign_rows(~0ULL, reader->decoded[0] + at,
                                           sit_lengths_of(&file->rules, file->metric),
                                           reader->decoded[1] + at);
    return status;
}

sit_status sit_group_read(sit_group_reader *reader, sit_color side, size_t group,
                          const sit_score **scores, sit_error *error) {
    const sit_grouped_parts *ending = reader->ending;
    size_t first = group * SIT_RUN_GROUP_SLICES;
    size_t each = ending->part_slices;
    size_t part = first / each;
    sit_status status = SIT_OK;
    *scores = NULL;
    if (each >= SIT_RUN_GROUP_SLICES)
        return (status = read_heads(reader, part, error)) != SIT_OK
                   ? status
                   : read_slices(reader, side, first % each, SIT_RUN_GROUP_SLICES, scores, error);
    sit_fill_with_draws(reader->group, SIT_RUN_GROUP_SCORES);
    for (size_t at = 0; at < SIT_RUN_GROUP_SLICES && part < ending->own.count && status == SIT_OK;
         at += each, part++) {
        const sit_score *own = NULL;
        if ((status = read_heads(reader, part, error)) == SIT_OK)
            status = read_slices(reader, side, 0, each, &own, error);
        if (!own)
            continue;
        memcpy(reader->group + at * SIT_SLICE_POSITIONS, own,
               each * SIT_SLICE_POSITIONS * sizeof *own);
        *scores = reader->group;
    }
    return status;
}
