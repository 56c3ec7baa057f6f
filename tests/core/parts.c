/* Parts and their index, against the move generator. */
#include "core/fen.h"
#include "tables/index/part_index.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

static sit_position random_position(uint64_t *seed) {
    sit_material material;
    do
        material = test_random_material(seed, 3 + (int)test_random(seed, SIT_MAX_PART_MEN - 2));
    while (!sit_material_has_parts(material));
    sit_position position = test_random_position(seed, material);
    position.may_attack = test_random(seed, SIT_ATTACK_ALWAYS + 1);
    return position;
}

/* Criterion's own checks are too slow for a loop. */
#define hold(position, condition)                                                                  \
    do {                                                                                           \
        char fen[SIT_FEN_BYTES];                                                                   \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: not %s", sit_fen_write_position(position, fen), #condition);       \
    } while (0)

static bool covers(const sit_part_exit *exit, const sit_position *position, sit_move move) {
    bool by_pawn = sit_piece_at(position, move.from) == SIT_PAWN;
    sit_piece victim =
        sit_is_capture(position, move) ? sit_piece_at(position, move.to) : SIT_PIECE_KINDS;
    return exit->pawn == (by_pawn ? move.from : -1) && exit->to & sit_bit(move.to) &&
           exit->victim == victim && exit->promotes == move.promotes;
}

Test(parts, each_zeroing_move_has_one_exit_and_no_other_move_leaves) {
    uint64_t seed = 1;
    int promotions = 0;
    for (int i = 0; i < 40000; i++) {
        sit_position position = random_position(&seed);
        sit_part part = sit_part_of(&position);
        sit_part_exit exits[SIT_MAX_PART_EXITS];
        int count = sit_part_exits(&part, position.to_move, exits);
        hold(&position, sit_part_is_sound(&part) && count <= SIT_MAX_PART_EXITS);
        for (int j = 0; j < count; j++)
            hold(&position, sit_part_depth(&exits[j].after) < sit_part_depth(&part));
        sit_move_list list;
        for (int m = sit_legal_moves(&position, &list); m-- > 0;) {
            sit_position played = position;
            sit_play(&played, list.moves[m]);
            sit_part after = sit_part_of(&played);
            bool zeroing = sit_is_zeroing(&position, list.moves[m]);
            int covering = 0;
            for (int j = 0; j < count; j++)
                if (covers(&exits[j], &position, list.moves[m])) {
                    hold(&played, sit_part_equal(&exits[j].after, &after));
                    covering++;
                }
            hold(&played, covering == zeroing && sit_part_equal(&after, &part) == !zeroing);
            promotions += list.moves[m].promotes;
        }
    }
    cr_expect_gt(promotions, 1000);
}

Test(parts, a_part_turns_with_its_positions_and_has_one_canonical_form) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        sit_position position = random_position(&seed);
        sit_part part = sit_part_of(&position);
        sit_part canonical = sit_part_canonical(&part);
        hold(&position, sit_material_is_canonical(canonical.material));
        hold(&position, sit_part_canonical_turn(&canonical) == 0);
        for (int turn = 0; turn < SIT_TURNS; turn++) {
            sit_position turned = sit_position_turned(&position, turn);
            sit_part own = sit_part_of(&turned);
            sit_part other = sit_part_turned(&part, turn);
            hold(&turned, sit_part_equal(&own, &other));
            other = sit_part_canonical(&own);
            hold(&turned, sit_part_equal(&other, &canonical));
        }
    }
}

static int compare_parts(const void *a, const void *b) { return sit_part_compare(a, b); }

Test(parts, an_ending_lists_each_of_its_parts_once) {
    static const struct {
        const char *name;
        size_t parts; /* 0 where they were not counted by other means */
    } endings[] = {{"KRvKN", 1},   {"KRFvK", 1},   {"KFvKF", 2}, {"KPvK", 24}, {"KFPvK", 48},
                   {"KPPvK", 576}, {"KFPvKFP", 0}, {"KPvKP", 0}, {"KPPvKP", 0}};
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        sit_material material = test_material(endings[i].name);
        size_t count = sit_part_list(material, NULL, 0);
        sit_part *parts = calloc(count, sizeof *parts);
        cr_assert_eq(sit_part_list(material, parts, count), count);
        cr_expect(!endings[i].parts || count == endings[i].parts, "%s: %zu", endings[i].name,
                  count);
        qsort(parts, count, sizeof *parts, compare_parts);
        bool sound = true;
        for (size_t j = 0; j < count; j++)
            sound &= sit_part_is_sound(&parts[j]) && !sit_part_canonical_turn(&parts[j]) &&
                     (!j || !sit_part_equal(&parts[j - 1], &parts[j]));
        cr_expect(sound, "%s", endings[i].name);
        for (int j = 0; j < 2000; j++) {
            sit_position position = test_random_position(&seed, material);
            sit_part part = sit_part_of(&position);
            part = sit_part_canonical(&part);
            hold(&position, bsearch(&part, parts, count, sizeof *parts, compare_parts));
        }
        free(parts);
    }
}

static sit_position with_kings(sit_position men, uint32_t place) {
    sit_put(&men, SIT_BLACK, SIT_KING, (int)place / 64);
    sit_put(&men, SIT_WHITE, SIT_KING, (int)place % 64);
    return men;
}

Test(part_index, positions_and_their_numbers_give_each_other_back) {
    uint64_t seed = 4;
    for (int i = 0; i < 40000; i++) {
        sit_position position = random_position(&seed);
        sit_part part = sit_part_of(&position);
        sit_part_index index = sit_part_index_of(&part);
        uint32_t slice = sit_slice_of(&index, &position);
        sit_position men;
        hold(&position, slice < index.slices && sit_slice_men(&index, slice, &men));
        men = with_kings(men, sit_place_of_kings(&position));
        men.to_move = position.to_move;
        hold(&position, sit_position_equal(&men, &position));

        slice = test_random(&seed, index.slices);
        bool apart = sit_slice_men(&index, slice, &men);
        hold(&position,
             apart == (sit_count(sit_occupied(&men)) == sit_material_men(part.material) - 2));
        hold(&position, !apart || sit_slice_of(&index, &men) == slice);
    }
}

Test(part_index, the_safe_places_are_those_where_the_king_is_not_attacked) {
    uint64_t seed = 5;
    for (int i = 0; i < 1500; i++) {
        sit_position men = random_position(&seed);
        sit_remove(&men, men.by_piece[SIT_KING]);
        sit_color color = i % 2;
        uint64_t safe[64];
        sit_safe_places(&men, color, safe);
        for (uint32_t place = 0; place < SIT_SLICE_POSITIONS; place++) {
            sit_position position = with_kings(men, place);
            bool apart = sit_count(sit_occupied(&position)) == sit_count(sit_occupied(&men)) + 2;
            hold(&position, (safe[place / 64] >> place % 64 & 1) ==
                                (apart && !sit_king_attacked(&position, color)));
        }
    }
}
