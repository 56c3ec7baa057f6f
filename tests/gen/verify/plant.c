#include "tests/gen/verify/plant.h"

#include "core/fen.h"
#include "tables/codec/encoder.h"
#include "tables/file/table.h"
#include "tables/file/writer.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static void read_header(const char *path, sit_header *header) {
    size_t file_size = 0;
    const uint8_t *bytes = (const uint8_t *)test_read_file(path, &file_size);
    sit_reader prefix = {bytes + SIT_MAGIC_BYTES, bytes + SIT_PREFIX_BYTES, false};
    header->version = (unsigned)sit_get_fixed(&prefix, 4);
    size_t size = sit_get_fixed(&prefix, 4);
    uint64_t seed = 0;
    cr_assert_eq(sit_header_get(header, bytes + file_size - size, size, &seed), SIT_OK);
}

/* SIZE_MAX if the position is not in this chunk. */
static size_t index_in_chunk(const sit_header *header, sit_color side, uint32_t chunk,
                             const char *fen) {
    sit_state state;
    cr_assert_eq(sit_fen_parse(fen, &header->rules, &state, NULL), SIT_OK);
    const sit_position *position = &state.position;
    const sit_layout *layout = &header->coding[side].layout;
    sit_placing placing = sit_layout_place(layout, sit_king_square(position, SIT_WHITE),
                                           sit_king_square(position, SIT_BLACK));
    if (position->to_move != side || placing.chunk != chunk)
        return SIZE_MAX;
    size_t index = 0;
    for (int axis = 0; axis < layout->axes; axis++) {
        int square = sit_first(sit_men(position, layout->man[axis].color, layout->man[axis].piece));
        index = index << 6 | (size_t)sit_transform(placing.symmetry, square);
    }
    return index;
}

static void copy_delays(const sit_table *table, const sit_header *header, sit_color side,
                        planting change, sit_writer *writer) {
    const sit_coding *coding = &header->coding[side];
    size_t positions = sit_chunk_positions(&coding->layout);
    sit_decoder *decoder = sit_decoder_new();
    sit_encoder *encoder = sit_encoder_new(&sit_encoder_loops);
    uint32_t *first = test_keep(calloc(positions + 1, sizeof *first));
    sit_chunk_delays read = {0};
    sit_buffer delays = {0};
    sit_buffer blocks = {0};
    for (uint32_t chunk = 0; chunk < coding->layout.chunks; chunk++) {
        cr_assert_eq(sit_table_read_delays(table, side, chunk, decoder, &read, NULL), SIT_OK);
        size_t planted = change.fen ? index_in_chunk(header, side, chunk, change.fen) : SIZE_MAX;
        delays.size = blocks.size = 0;
        for (size_t i = 0; i < positions; i++) {
            size_t count = read.first[i + 1] - read.first[i];
            if (change.delays && (change.fen ? i == planted : count && side == SIT_WHITE))
                for (const sit_mate_delay *delay = change.delays; delay->shortfall_plies; delay++)
                    sit_put_bytes(&delays, delay, sizeof *delay);
            else if (count)
                sit_put_bytes(&delays, read.delays + read.first[i], count * sizeof *read.delays);
            first[i + 1] = (uint32_t)(delays.size / sizeof *read.delays);
        }
        sit_chunk_delays written = {.first = first, .delays = (sit_mate_delay *)delays.data};
        sit_encode_delays(encoder, coding, &written, sit_chunk_blocks(coding), &blocks);
        cr_assert_eq(sit_writer_add(writer, &blocks, NULL), SIT_OK);
    }
    sit_chunk_delays_free(&read);
    free(delays.data);
    free(blocks.data);
    sit_encoder_free(encoder);
    sit_decoder_free(decoder);
}

static void copy_scores(const sit_table *table, const sit_header *header, sit_color side,
                        planting change, sit_writer *writer) {
    const sit_coding *coding = &header->coding[side];
    cr_assert(!coding->model || sit_model_prepare(coding->model));
    size_t positions = sit_chunk_positions(&coding->layout);
    sit_score *scores = test_keep(aligned_alloc(64, positions * sizeof *scores));
    sit_decoder *decoder = sit_decoder_new();
    sit_encoder *encoder = sit_encoder_new(&sit_encoder_loops);
    sit_buffer blocks = {0};
    for (uint32_t chunk = 0; chunk < coding->layout.chunks; chunk++) {
        cr_assert_eq(sit_table_read_chunk(table, side, chunk, sit_read_run, decoder, scores, NULL),
                     SIT_OK);
        for (size_t i = 0; i < positions; i++)
            if (scores[i] == SIT_SCORE_NONE)
                scores[i] = SIT_BOUND_ANY;
        size_t planted = change.fen ? index_in_chunk(header, side, chunk, change.fen) : SIZE_MAX;
        if (planted != SIZE_MAX)
            scores[planted] = change.score;
        blocks.size = 0;
        sit_encode_chunk(encoder, coding, side, chunk, scores, &blocks);
        cr_assert_eq(sit_writer_add(writer, &blocks, NULL), SIT_OK);
    }
    free(blocks.data);
    sit_encoder_free(encoder);
    sit_decoder_free(decoder);
}

void plant(const char *path, planting change) {
    sit_header header = {0};
    read_header(path, &header);
    sit_table *table = NULL;
    cr_assert_eq(sit_table_open(path, &header.rules, header.material, header.metric, &table, NULL),
                 SIT_OK);
    if (change.edit_header)
        change.edit_header(&header);
    sit_writer *writer = NULL;
    cr_assert_eq(sit_writer_open(path, &header, &writer, NULL), SIT_OK);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        if (header.coding[side].stored)
            (header.metric == SIT_DTH ? copy_delays : copy_scores)(table, &header, side, change,
                                                                   writer);
    cr_assert_eq(sit_writer_publish(writer, NULL), SIT_OK);
    sit_writer_close(writer);
    sit_table_close(table);
    sit_header_release(&header);
}

scene scene_with(const char *rules, const char *ending) {
    scene at = scene_new(rules);
    scene_make(at, ending);
    return at;
}

void expect_failure(scene at, const char *ending, const char *message) {
    run_result run = scene_run(at, "verify", ending);
    expect_status(run, 1);
    expect_text(run.err, message);
}
