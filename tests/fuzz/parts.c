/* Takes the input as a file of parts, makes its checksums right, and reads it in each way. Its
 * values are then anyone's guess, but they must be scores, and the same from both readers. */
#include "gen/parts/coding/decode.h"
#include "gen/parts/coding/fresh_clock.h"
#include "tables/file/part_tally.h"
#include "tests/fuzz/target.h"
#include "tests/support/reseal.h"
#include "tools/answer/answer_json.h"

#include <unistd.h>

enum { MOST_PARTS = 4, MOST_SLICES = 1024, PROBES = 6 };

static char dir[SIT_PATH_BYTES];
static sit_part_coder coder;
static sit_score_room room;

static void remove_dir(void) { rmdir(dir); }

static void start(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(dir, sizeof dir, "%s/sitb-fuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    const sit_kernels *kernels = NULL;
    sit_pool *pool = NULL;
    REQUIRE(mkdtemp(dir) && sit_kernels_choose(NULL, &kernels, NULL) == SIT_OK &&
            sit_pool_new(1, NULL, &pool, NULL) == SIT_OK &&
            sit_part_coder_open(&coder, kernels, pool, NULL) == SIT_OK);
    sit_score_room_open(&room, kernels, sit_page_store_new(), UINT64_MAX);
    atexit(remove_dir);
}

static bool sound(sit_status status, const sit_error *error) {
    REQUIRE(status == SIT_OK || (status == SIT_CORRUPT && strstr(error->message, dir)));
    return status == SIT_OK;
}

/* `whole` is NULL if the side was not read in bulk. */
static void probe_side(sit_set *set, const sit_stored_part *part, sit_color side,
                       const sit_part_scores *whole, sit_decoder *decoder) {
    const sit_coding *coding = &part->side[side].own.coding;
    for (uint32_t i = 1; i <= PROBES; i++) {
        uint32_t mixed = i * 0x9E3779B1;
        uint32_t slice = (mixed >> 12) % part->index.slices;
        sit_game game = {0};
        sit_position *position = &game.state.position;
        int kings[] = {(int)(mixed % 64), (int)(mixed / 64 % 64)};
        if (!sit_slice_men(&part->index, slice, position) || kings[0] == kings[1] ||
            sit_occupied(position) & (sit_bit(kings[0]) | sit_bit(kings[1])))
            continue;
        position->to_move = side;
        sit_put(position, SIT_WHITE, SIT_KING, kings[0]);
        sit_put(position, SIT_BLACK, SIT_KING, kings[1]);
        if (sit_position_check(position, NULL) != SIT_OK)
            continue;
        uint64_t index = (uint64_t)slice * SIT_SLICE_POSITIONS + sit_place_of_kings(position);
        uint32_t block = (uint32_t)(index >> coding->block_bits);
        size_t words = 0;
        sit_error error;
        uint32_t offset = (uint32_t)index % (1U << coding->block_bits);
        sit_score score = SIT_SCORE_NONE;
        if (sit_block_is_listed(&part->side[side], block) &&
            sound(sit_stored_part_read_block(part, NULL, side, block, index % 2, decoder, &words,
                                             &error),
                  &error) &&
            sound(sit_stored_part_held_score(part, side, offset, decoder, &score, &error),
                  &error)) {
            REQUIRE(words <= SIT_MAX_BLOCK_WORDS && score > SIT_SCORE_NONE);
            _Alignas(64) sit_score every[SIT_SLICE_POSITIONS];
            if (whole)
                sit_part_scores_get(whole, slice, every);
            REQUIRE(!whole || score == every[sit_place_of_kings(position)]);
        }
        sit_clocks_settle(&game.state.clocks, &set->rules, position);
        position_report report;
        sit_status status = position_report_make(set, &game, i > 1, &report, &error);
        REQUIRE(status == SIT_OK || status == SIT_CORRUPT);
        if (status == SIT_OK)
            json_decref(answer_json(&report));
    }
}

/* So that reading DTH decodes the blocks of the first group. */
static void delay_long_mates(const sit_stored_part *part, sit_color side) {
    sit_score *every = coder.scratch->scores;
    for (int i = 0; i < SIT_GROUP_POSITIONS; i++)
        every[i] = sit_win_in(1 + 2 * (i % 256));
    sit_slice_scores kept[SIT_GROUP_SLICES] = {{0}};
    for (size_t i = 0; i < sit_group_slices(&part->index, 0); i++)
        kept[i] = (sit_slice_scores){~0ULL, every + i * SIT_SLICE_POSITIONS};
    sit_error error;
    sound(sit_delay_mates(part, side, 0, kept, coder.scratch->decoder, &error), &error);
}

static void read_part(sit_set *set, const sit_part_file *file, const sit_styles *styles,
                      const sit_part_entry *entry) {
    sit_stored_part part;
    sit_error error;
    bool opened = sound(sit_stored_part_open(&part, file, styles, entry, &error), &error);
    REQUIRE(!opened || sit_stored_part_check(&part, NULL) == SIT_OK);
    sit_part_tally tallies[2][2];
    if (opened)
        sound(sit_get_part_tallies(&part, tallies, &error), &error);
    for (sit_color side = SIT_WHITE; opened && side <= SIT_BLACK; side++) {
        sit_part_scores scores = {0};
        bool whole =
            part.index.slices <= MOST_SLICES && !(entry->manner & SIT_PART_LEAVES_SIDE << side) &&
            sit_part_scores_open(&scores, &room, &part.index.part, side, file->metric, NULL) ==
                SIT_OK &&
            sound(sit_decode_parts(&coder, &(sit_side_to_read){&scores, {{file, styles, entry}}, 1},
                                   1, &error),
                  &error);
        if (file->metric == SIT_DTH)
            delay_long_mates(&part, side);
        bool stands_alone = file->metric != SIT_DTH && !(entry->manner & SIT_PART_LEAVES_RESULTS);
        probe_side(set, &part, side, whole && stands_alone ? &scores : NULL,
                   coder.scratch->decoder);
        sit_part_scores_close(&scores);
    }
    sit_stored_part_close(&part);
}

static void read_file(sit_part_file *file) {
    sit_error error;
    sit_styles styles = {0};
    sit_set *set = NULL;
    if (sound(sit_part_file_catch_up(file, &error), &error) &&
        sound(sit_part_file_styles(file, &styles, &error), &error))
        REQUIRE(sit_set_open(dir, &file->rules, 1 << 20, &set, NULL) == SIT_OK);
    size_t cursor = 0;
    int left = MOST_PARTS;
    for (sit_part_entry *entry;
         set && left && (entry = sit_part_directory_next(&file->directory, &cursor));)
        if (entry->head_bytes) {
            read_part(set, file, &styles, entry);
            left--;
        }
    sit_set_close(set);
    sit_styles_release(&styles);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*dir)
        start();
    char path[SIT_PATH_BYTES + 8];
    char named[SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s/forged", dir);
    uint8_t *bytes = malloc(size + 1);
    REQUIRE(bytes && test_write_resealed(path, memcpy(bytes, data, size), size));
    free(bytes);
    sit_part_file *file = NULL;
    sit_status status = sit_part_file_open(path, NULL, sit_bare_kings(), SIT_WDL, &file, NULL);
    REQUIRE(status == SIT_OK || status == SIT_CORRUPT || status == SIT_MISSING);
    if (file) {
        snprintf(file->rules.name, sizeof file->rules.name, "forged");
        REQUIRE(sit_flat_table_path(dir, file->material, file->metric, named, NULL) == SIT_OK &&
                link(path, named) == 0);
        read_file(file);
        unlink(named);
    }
    sit_part_file_close(file, NULL);
    unlink(path);
    return 0;
}
