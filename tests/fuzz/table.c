/* Forges a table file around a header and a block, with every checksum right, and reads it in each
 * way. The file is sparse, so an ending of any size is cheap. Its values are then anyone's guess,
 * but they must be scores, and the same from all the readers. */
#include "tables/file/table.h"
#include "gen/study/ending_stats.h"
#include "tables/codec/delays.h"
#include "tables/file/header.h"
#include "tables/file/paths.h"
#include "tests/fuzz/table_input.h"
#include "tests/fuzz/target.h"
#include "tools/answer/answer_json.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

/* A chunk of five men's scores has at most this many blocks. Larger ones get only the one block. */
enum { MOST_COPIES = 64, MOST_CHUNK_AXES = 3 };

typedef struct {
    table_input input;
    const uint8_t *header_bytes;
    sit_header header;
    bool parsed;
    uint64_t seed;
    sit_color side;
    uint32_t block, first_copy, copies;
    size_t block_bytes;
    uint8_t block_data[ZSTD_COMPRESSBOUND(SIT_MAX_BLOCK_BYTES) + SIT_BLOCK_CHECKSUM_BYTES];
} forgery;

static char dir[SIT_PATH_BYTES];
static sit_decoder *decoder;
static ZSTD_CCtx *compressor;

static void remove_dir(void) { rmdir(dir); }

static void start(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(dir, sizeof dir, "%s/sitb-fuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    decoder = sit_decoder_new();
    compressor = ZSTD_createCCtx();
    REQUIRE(mkdtemp(dir) && decoder && compressor);
    atexit(remove_dir);
}

static void choose_blocks(forgery *f) {
    f->block = f->input.block % sit_header_blocks_before(&f->header, 2);
    f->side = f->block >= sit_header_blocks_before(&f->header, SIT_BLACK);
    const sit_coding *coding = &f->header.coding[f->side];
    f->copies = coding->layout.axes <= MOST_CHUNK_AXES && sit_chunk_blocks(coding) <= MOST_COPIES
                    ? sit_chunk_blocks(coding)
                    : 1;
    f->first_copy =
        f->block - (f->block - sit_header_blocks_before(&f->header, (int)f->side)) % f->copies;
}

static void write_at(int file, uint64_t offset, const void *bytes, size_t size) {
    REQUIRE(pwrite(file, bytes, size, (off_t)offset) == (ssize_t)size);
}

/* Returns where the header goes. */
static uint64_t write_blocks(forgery *f, int file) {
    uint64_t offset[MOST_COPIES + 1] = {SIT_PREFIX_BYTES};
    for (uint32_t i = 0; i < f->copies; i++) {
        uint32_t sum =
            sit_block_checksum(f->seed, f->first_copy + i, f->block_data, f->block_bytes);
        memcpy(f->block_data + f->block_bytes, &sum, sizeof sum);
        write_at(file, offset[i], f->block_data, f->block_bytes + sizeof sum);
        offset[i + 1] = offset[i] + f->block_bytes + sizeof sum;
    }
    uint64_t index = offset[f->copies];
    uint64_t width = f->header.index_width;
    offset[f->block - f->first_copy] ^= (uint64_t)f->input.index_bits
                                        << f->input.index_byte % 8 * 8;
    for (uint32_t i = 0; i <= f->copies; i++)
        write_at(file, index + (f->first_copy + i) * width, &offset[i], width);
    return index + (sit_header_blocks_before(&f->header, 2) + 1ULL) * width;
}

static void write_file(forgery *f, const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    REQUIRE(file >= 0);
    uint64_t header_offset = f->parsed ? write_blocks(f, file) : SIT_PREFIX_BYTES;
    write_at(file, header_offset, f->header_bytes, f->input.header_bytes);
    sit_buffer prefix = {0};
    sit_put_bytes(&prefix, SIT_MAGIC, SIT_MAGIC_BYTES);
    sit_put_fixed(&prefix, SIT_WHOLE_VERSION, 4);
    sit_put_fixed(&prefix, f->input.header_bytes, 4);
    sit_put_fixed(&prefix, header_offset, 8);
    prefix.data[f->input.prefix_byte % prefix.size] ^= f->input.prefix_bits;
    sit_put_fixed(&prefix, sit_header_checksum(prefix.data, f->header_bytes, f->input.header_bytes),
                  8);
    write_at(file, 0, prefix.data, prefix.size);
    free(prefix.data);
    close(file);
}

static bool sound(sit_status status, const sit_error *error) {
    REQUIRE(status == SIT_OK ||
            ((status == SIT_CORRUPT || status == SIT_TOO_NEW) && strstr(error->message, dir)));
    return status == SIT_OK;
}

static uint32_t block_in_side(const forgery *f) {
    return f->block - sit_header_blocks_before(&f->header, (int)f->side);
}

static void read_delays(const forgery *f, const sit_table *table, const _Atomic uint64_t *cached) {
    const sit_coding *coding = &f->header.coding[f->side];
    sit_chunk_delays lists = {0};
    if (coding->layout.axes > MOST_CHUNK_AXES)
        return;
    REQUIRE(sit_expand_delays(coding, decoder->words, decoder->entries, 0, &lists));
    for (uint32_t at = 0; at < 1U << coding->block_bits; at += 7) {
        int shortfall = 1 + (int)at % 9;
        sit_location location =
            sit_location_with_shortfall((sit_location){0, at << 1 | f->side}, shortfall);
        REQUIRE(sit_score_plies(sit_table_block_score(table, cached, location.offset)) ==
                sit_extra_moves(&lists, at, shortfall));
    }
    sit_chunk_delays_free(&lists);
}

static void read_scores(const forgery *f, const sit_table *table, const _Atomic uint64_t *cached) {
    const sit_coding *coding = &f->header.coding[f->side];
    sit_error error;
    size_t positions = (size_t)1 << coding->block_bits;
    sit_score *scores = aligned_alloc(64, (positions * f->copies) * sizeof *scores);
    REQUIRE(scores);
    sit_block_stored(coding, f->side, block_in_side(f), decoder->stored);
    sit_expand_block(decoder, coding, scores);
    for (uint32_t at = 0; at < positions; at += 1 + (uint32_t)positions / 64) {
        sit_score score = sit_table_block_score(table, cached, at << 1 | f->side);
        REQUIRE(score > SIT_SCORE_NONE && (scores[at] == SIT_SCORE_NONE || scores[at] == score));
    }
    if (f->copies == sit_chunk_blocks(coding) && f->input.probed % 2)
        sound(sit_table_read_chunk(table, f->side, block_in_side(f) / f->copies, sit_read_run,
                                   decoder, scores, &error),
              &error);
    free(scores);
}

/* As a probe that misses the cache reads it. `cached` is NULL if the whole block is not sound, and
 * a part of it may then be read or be refused. */
static void read_coded(const forgery *f, const sit_table *table, const _Atomic uint64_t *cached) {
    size_t count = 0;
    sit_error error;
    if (!sound(sit_table_read_block(table, f->block, false, decoder, &count, &error), &error)) {
        REQUIRE(!cached);
        return;
    }
    REQUIRE(count > 0 && count <= SIT_MAX_BLOCK_WORDS);
    uint32_t positions = 1U << f->header.coding[f->side].block_bits;
    for (uint32_t at = 0; at < positions; at += 1 + positions / 16) {
        sit_location location = {f->block, at << 1 | f->side};
        sit_score score = SIT_SCORE_NONE;
        if (sound(sit_table_held_score(table, location, decoder, &score, &error), &error))
            REQUIRE(score > SIT_SCORE_NONE);
        bool counts = cached && decoder->stored[at / 64] >> at % 64 & 1;
        REQUIRE(!counts || score == sit_table_block_score(table, cached, location.offset));
    }
}

static void read_block(const forgery *f, const sit_table *table) {
    size_t count = 0;
    sit_error error;
    _Atomic uint64_t *cached = NULL;
    if (sound(sit_table_read_block(table, f->block, true, decoder, &count, &error), &error)) {
        REQUIRE(count > 0 && count <= SIT_MAX_BLOCK_WORDS);
        /* A copy with no room to spare, as in the cache. */
        REQUIRE((cached = malloc(count * sizeof *cached)));
        memcpy(cached, decoder->words, count * sizeof *cached);
        (f->header.metric == SIT_DTH ? read_delays : read_scores)(f, table, cached);
    }
    if (f->header.coding[f->side].method == SIT_BY_PALETTE)
        read_coded(f, table, cached);
    free(cached);
}

static void probe_block(const forgery *f, sit_set *set) {
    const sit_coding *coding = &f->header.coding[f->side];
    int king[2];
    sit_chunk_kings(&coding->layout, block_in_side(f) / sit_chunk_blocks(coding), king);
    size_t first = (size_t)(block_in_side(f) % sit_chunk_blocks(coding)) << coding->block_bits;
    for (size_t i = 1; i <= 4; i++) {
        size_t index = first + (i * 0x9E3779B1 & (((size_t)1 << coding->block_bits) - 1));
        sit_game game = {.state.position = sit_position_at(&coding->layout, king, index, f->side)};
        if (sit_position_check(&game.state.position, NULL) != SIT_OK)
            continue;
        sit_clocks_settle(&game.state.clocks, &f->header.rules, &game.state.position);
        position_report report;
        sit_error error;
        sit_status status = position_report_make(set, &game, i % 2, &report, &error);
        REQUIRE(status == SIT_OK || status == SIT_CORRUPT);
        if (status == SIT_OK)
            json_decref(answer_json(&report));
    }
}

static void read_as_commands_do(const forgery *f) {
    json_t *stats = NULL;
    sit_error error;
    ending_stats_json(dir, &f->header.rules, f->header.material, &stats, &error);
    json_decref(stats);
    sit_set *set = NULL;
    REQUIRE(sit_set_open(dir, &f->header.rules, 1 << 20, &set, NULL) == SIT_OK);
    probe_block(f, set);
    sit_set_close(set);
}

static void read_file(const forgery *f, const char *path) {
    const sit_header *header = &f->header;
    sit_table *table = NULL;
    sit_error error;
    if (!sound(
            sit_table_open(path, &header->rules, header->material, header->metric, &table, &error),
            &error))
        return;
    REQUIRE(f->parsed && !f->input.prefix_bits);
    /* The rest of the index is a hole. */
    REQUIRE(!sound(sit_table_check(table, &error), &error));
    read_block(f, table);
    if (f->input.probed % 2)
        read_as_commands_do(f);
    sit_table_close(table);
}

static void forge_and_read(forgery *f) {
    if (f->parsed) {
        choose_blocks(f);
    } else {
        f->header.rules = *sit_rules_builtin("classic");
        sit_material_parse("KRvK", &f->header.material, NULL);
    }
    snprintf(f->header.rules.name, sizeof f->header.rules.name, "forged");
    char path[SIT_PATH_BYTES];
    REQUIRE(sit_table_path(dir, &f->header.rules, f->header.material, f->header.metric, path,
                           NULL) == SIT_OK);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    REQUIRE(mkdir(path, 0700) == 0);
    *slash = '/';
    write_file(f, path);
    read_file(f, path);
    unlink(path);
    *slash = '\0';
    rmdir(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static forgery f;
    if (!decoder)
        start();
    if (size < sizeof f.input || size > SIT_MAX_BLOCK_BYTES)
        return 0;
    memcpy(&f.input, data, sizeof f.input);
    sit_reader in = {data + sizeof f.input, data + size, false};
    if (!(f.header_bytes = sit_get_bytes(&in, f.input.header_bytes)))
        return 0;
    f.block_bytes = (size_t)(in.end - in.at);
    if (f.input.plain % 2)
        f.block_bytes = ZSTD_compressCCtx(compressor, f.block_data, sizeof f.block_data, in.at,
                                          f.block_bytes, -5);
    else
        memcpy(f.block_data, in.at, f.block_bytes);
    f.parsed = sit_header_get(&f.header, f.header_bytes, f.input.header_bytes, &f.seed) == SIT_OK;
    forge_and_read(&f);
    sit_header_release(&f.header);
    return 0;
}
