/* The operator against the plain move generator, on each instruction set. The bitmaps are nearly
 * empty and so cost no memory, which lets this reach six men. */
#include "gen/kernels/kernels.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/mman.h>

/* Where a position stands in a bitmap, and the position as it stands there. */
static size_t bit_of(const sit_layout *layout, sit_position *position) {
    int king[2] = {sit_king_square(position, SIT_WHITE), sit_king_square(position, SIT_BLACK)};
    sit_placing placing = sit_layout_place(layout, king[SIT_WHITE], king[SIT_BLACK]);
    size_t index = 0;
    for (int axis = 0; axis < layout->axes; axis++) {
        int square = sit_first(sit_men(position, layout->man[axis].color, layout->man[axis].piece));
        index = index << 6 | (size_t)sit_transform(placing.symmetry, square);
    }
    sit_chunk_kings(layout, placing.chunk, king);
    *position = sit_position_at(layout, king, index, position->to_move);
    return ((size_t)placing.chunk * sit_chunk_slices(layout) << 12) + index;
}

static bool moves_to(const sit_layout *layout, const sit_position *position, size_t target) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    for (int i = 0; i < list.count; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        if (!list.moves[i].promotes && !sit_is_capture(position, list.moves[i]) &&
            bit_of(layout, &after) == target)
            return true;
    }
    return false;
}

static sit_chunk_set part_of(const sit_geometry *geometry, const uint64_t *set,
                             const uint64_t *set_rows, uint32_t chunk) {
    size_t first = (size_t)chunk * geometry->slices;
    return (sit_chunk_set){set + 64 * first, set_rows + first};
}

/* With one position in the set, looks at the whole slice of one that moves to it. */
static void try_move(const sit_kernels *kernels, const sit_geometry *geometry, uint64_t *set,
                     uint64_t *set_rows, const sit_position *from, size_t from_bit, size_t target) {
    const sit_layout *layout = &geometry->layout;
    set[target / 64] = sit_bit(target % 64);
    set_rows[target / 4096] = sit_bit(target / 64 % 64);
    uint32_t chunk = (uint32_t)(from_bit / 4096 / geometry->slices);
    uint32_t slice = (uint32_t)(from_bit / 4096 % geometry->slices);
    uint64_t legal[64] = {0};
    uint64_t expected[64] = {0};
    for (size_t i = 0; i < 64 * (size_t)sit_slice_rows(layout); i++) {
        sit_position position = sit_position_at(layout, geometry->chunk[chunk].king,
                                                (size_t)slice << 12 | i, from->to_move);
        if (sit_count(sit_occupied(&position)) != layout->axes + 2 ||
            sit_position_check(&position, NULL) != SIT_OK)
            continue;
        legal[i / 64] |= sit_bit(i % 64);
        expected[i / 64] |= (uint64_t)moves_to(layout, &position, target) << i % 64;
    }
    cr_assert(expected[from_bit / 64 % 64] & sit_bit(from_bit % 64));

    sit_surroundings around = {.own = part_of(geometry, set, set_rows, chunk)};
    for (int i = 0; i < geometry->chunk[chunk].king_moves[from->to_move]; i++)
        around.after[i] =
            part_of(geometry, set, set_rows, geometry->chunk[chunk].after[from->to_move][i].chunk);
    uint64_t reaching[4096];
    kernels->rows_reaching(geometry, from->to_move, chunk, &around, reaching);
    for (int losses = 0; losses < 2; losses++) {
        uint64_t open[64];
        uint64_t found[64];
        uint64_t still_open = ~0ULL;
        memcpy(open, legal, sizeof open);
        sit_slice_work work = {
            geometry, from->to_move, chunk, slice, &around, open, losses ? ~0ULL : reaching[slice]};
        uint64_t rows =
            (losses ? kernels->find_losses : kernels->find_wins)(&work, found, &still_open);
        for (int row = 0; row < 64; row++) {
            uint64_t wanted = losses ? legal[row] & ~expected[row] : expected[row];
            cr_assert_eq(rows >> row & 1 ? found[row] : 0, wanted, "%s, row %d", kernels->name,
                         row);
            cr_assert_eq(open[row], legal[row] ^ wanted);
        }
    }
    set[target / 64] = set_rows[target / 4096] = 0;
}

static void try_ending(const sit_kernels *kernels, const char *name) {
    sit_geometry *geometry = sit_geometry_new(test_material(name), false);
    const sit_layout *layout = &geometry->layout;
    size_t slices = (size_t)layout->chunks * geometry->slices;
    size_t bytes = (65 * slices + 16) * sizeof(uint64_t);
    uint64_t *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert_neq(memory, MAP_FAILED);
    uint64_t seed = 3;
    for (int trial = 0; trial < 30; trial++) {
        sit_position from = test_random_position(&seed, layout->material);
        size_t from_bit = bit_of(layout, &from);
        sit_move_list list;
        if (!sit_legal_moves(&from, &list))
            continue;
        sit_move move = list.moves[test_random(&seed, (uint32_t)list.count)];
        sit_position after = from;
        sit_play(&after, move);
        if (!move.promotes && !sit_is_capture(&from, move))
            try_move(kernels, geometry, memory + 8, memory + 16 + 64 * slices, &from, from_bit,
                     bit_of(layout, &after));
    }
    munmap(memory, bytes);
    free(geometry);
}

static void try_isa(const char *isa) {
    static const char *const endings[] = {"KRvK", "KRvKR", "KSFvKS", "KRNvKRF", "KRSvKNS"};
    const sit_kernels *kernels = NULL;
    if (sit_kernels_choose(isa, &kernels, NULL) != SIT_OK)
        cr_skip_test("this processor lacks %s", isa);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        try_ending(kernels, endings[i]);
}

Test(operator, portable) { try_isa("portable"); }
Test(operator, avx2) { try_isa("avx2"); }
Test(operator, avx512) { try_isa("avx512"); }
