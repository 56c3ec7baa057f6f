#include "core/part.h"

#include "core/promotion.h"

#include <stdio.h>
#include <string.h>

sit_part sit_part_of(const sit_position *position) {
    sit_part part = {.material = sit_position_material(position)};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        sit_bitboard general = sit_men(position, color, SIT_GENERAL);
        part.pawns[color] = sit_men(position, color, SIT_PAWN);
        part.shade[color] = (uint8_t)(general && sit_shade(sit_first(general)));
    }
    return part;
}

bool sit_part_equal(const sit_part *a, const sit_part *b) {
    return sit_part_compare(a, b) == 0 && sit_material_equal(a->material, b->material);
}

bool sit_material_has_parts(sit_material material) {
    int men = sit_material_men(material);
    return men <= SIT_MAX_PART_MEN && men - sit_material_pawns(material) - 2 <= SIT_MAX_PART_PIECES;
}

bool sit_part_is_sound(const sit_part *part) {
    const sit_material *material = &part->material;
    bool sound = sit_material_check(*material, NULL) == SIT_OK &&
                 sit_material_has_parts(*material) && !(part->pawns[0] & part->pawns[1]);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        sound = sound && sit_count(part->pawns[color]) == material->men[color][SIT_PAWN] &&
                !(part->pawns[color] & ~sit_allowed_squares(color, SIT_PAWN)) &&
                part->shade[color] <= material->men[color][SIT_GENERAL];
    return sound;
}

sit_position sit_part_pawns(const sit_part *part, sit_color to_move) {
    sit_position position = {.by_color = {part->pawns[0], part->pawns[1]}, .to_move = to_move};
    position.by_piece[SIT_PAWN] = part->pawns[0] | part->pawns[1];
    return position;
}

int sit_part_depth(const sit_part *part) {
    int depth = sit_material_men(part->material);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_bitboard pawns = part->pawns[color]; pawns;)
            depth += 1 + sit_most_steps(SIT_PAWN) -
                     sit_steps_made(color, SIT_PAWN, sit_pop(&pawns) >> 3);
    return depth;
}

sit_position sit_position_turned(const sit_position *position, int turn) {
    sit_position turned = turn & SIT_TURN_FILES ? sit_position_mirrored(position) : *position;
    return turn & SIT_TURN_COLORS ? sit_position_color_swapped(&turned) : turned;
}

sit_part sit_part_turned(const sit_part *part, int turn) {
    bool swaps = turn & SIT_TURN_COLORS;
    sit_position pawns = sit_part_pawns(part, SIT_WHITE);
    pawns = sit_position_turned(&pawns, turn);
    sit_part turned = {{pawns.by_color[0], pawns.by_color[1]},
                       swaps ? sit_material_swapped(part->material) : part->material,
                       {0, 0}};
    int change = sit_shade(sit_square_turned(0, turn));
    for (int color = 0; color < 2; color++)
        if (turned.material.men[color][SIT_GENERAL])
            turned.shade[color] = (uint8_t)(part->shade[color ^ swaps] ^ change);
    return turned;
}

int sit_part_compare(const sit_part *a, const sit_part *b) {
    for (int color = 0; color < 2; color++)
        if (a->pawns[color] != b->pawns[color])
            return a->pawns[color] < b->pawns[color] ? -1 : 1;
    return memcmp(a->shade, b->shade, sizeof a->shade);
}

int sit_part_canonical_turn(const sit_part *part) {
    int first = sit_material_is_canonical(part->material) ? 0 : SIT_TURN_COLORS;
    int end = sit_sides_are_alike(part->material) ? SIT_TURNS : first + 2;
    int chosen = first;
    sit_part least = sit_part_turned(part, first);
    for (int turn = first + 1; turn < end; turn++) {
        sit_part turned = sit_part_turned(part, turn);
        if (sit_part_compare(&turned, &least) < 0) {
            least = turned;
            chosen = turn;
        }
    }
    return chosen;
}

sit_part sit_part_canonical(const sit_part *part) {
    return sit_part_turned(part, sit_part_canonical_turn(part));
}

int sit_canonical_part_of(const sit_position *position, const sit_material *material, bool swapped,
                          sit_part *part) {
    int first = swapped ? SIT_TURN_COLORS : 0;
    bool alike = memcmp(material->men[0], material->men[1], sizeof material->men[0]) == 0;
    int chosen = first;
    for (int turn = first; turn < (alike ? SIT_TURNS : first + 2); turn++) {
        sit_part turned;
        turned.material = *material;
        for (int color = 0; color < 2; color++) {
            sit_bitboard own = position->by_color[color ^ turn / SIT_TURN_COLORS];
            sit_bitboard general = own & position->by_piece[SIT_GENERAL];
            turned.pawns[color] = sit_squares_turned(own & position->by_piece[SIT_PAWN], turn);
            turned.shade[color] =
                (uint8_t)(general && sit_shade(sit_square_turned(sit_first(general), turn)));
        }
        if (turn == first || sit_part_compare(&turned, part) < 0) {
            *part = turned;
            chosen = turn;
        }
    }
    return chosen;
}

typedef struct {
    sit_part *parts;
    size_t count, capacity;
} part_listing;

static void list_shades(part_listing *list, sit_part part) {
    for (part.shade[0] = 0; part.shade[0] <= part.material.men[0][SIT_GENERAL]; part.shade[0]++)
        for (part.shade[1] = 0; part.shade[1] <= part.material.men[1][SIT_GENERAL]; part.shade[1]++)
            if (!sit_part_canonical_turn(&part) && list->count++ < list->capacity)
                list->parts[list->count - 1] = part;
}

/* Puts the pawns that are still to come on the board, each side's on rising squares. */
static void list_pawn_squares(part_listing *list, const sit_part *part) {
    sit_color color = sit_count(part->pawns[0]) == part->material.men[0][SIT_PAWN];
    if (sit_count(part->pawns[color]) == part->material.men[color][SIT_PAWN]) {
        list_shades(list, *part);
        return;
    }
    for (sit_bitboard free = sit_allowed_squares(color, SIT_PAWN) & ~part->pawns[!color]; free;) {
        sit_bitboard square = sit_bit(sit_pop(&free));
        sit_part more = *part;
        more.pawns[color] |= square;
        if (square > part->pawns[color])
            list_pawn_squares(list, &more);
    }
}

size_t sit_part_list(sit_material material, sit_part *parts, size_t capacity) {
    part_listing list = {parts, 0, capacity};
    sit_part empty = {.material = material};
    list_pawn_squares(&list, &empty);
    return list.count;
}

uint64_t sit_least_parts(sit_material material) {
    uint64_t parts = 1;
    int taken = 0;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        int squares = sit_count(sit_allowed_squares(color, SIT_PAWN));
        for (int pawn = 1; pawn <= material.men[color][SIT_PAWN]; pawn++)
            parts = parts * (uint64_t)(squares - taken++) / (uint64_t)pawn;
        parts <<= material.men[color][SIT_GENERAL];
    }
    return parts / (sit_sides_are_alike(material) ? SIT_TURNS : 2);
}

uint64_t sit_part_family(const sit_part *part) {
    uint64_t least = UINT64_MAX;
    for (int turn = 0; turn < SIT_TURNS; turn++) {
        sit_part turned = sit_part_turned(part, turn);
        if (!sit_material_is_canonical(turned.material))
            continue;
        uint64_t family = (uint64_t)(2 * turned.shade[0] + turned.shade[1]);
        for (int i = 0; i < 16; i++)
            family = 7 * family + (uint64_t)sit_count(turned.pawns[i / 8] & SIT_FILE_A << i % 8);
        least = family < least ? family : least;
    }
    return least;
}

char *sit_part_name(const sit_part *part, char name[SIT_PART_NAME_BYTES]) {
    size_t length = strlen(sit_material_name(part->material, name));
    const char *before = " with ";
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        const char *letters = color == SIT_WHITE ? "PF" : "pf";
        for (sit_bitboard pawns = part->pawns[color]; pawns; before = ", ") {
            int square = sit_pop(&pawns);
            length += (size_t)snprintf(name + length, SIT_PART_NAME_BYTES - length, "%s%c%c%c",
                                       before, letters[0], 'a' + square % 8, '1' + square / 8);
        }
        if (!part->material.men[color][SIT_GENERAL])
            continue;
        length += (size_t)snprintf(name + length, SIT_PART_NAME_BYTES - length, "%s%c on %s",
                                   before, letters[1], part->shade[color] ? "light" : "dark");
        before = ", ";
    }
    return name;
}

/* Where the men of a kind can stand in the part. */
static sit_bitboard squares_in_part(const sit_part *part, sit_color color, sit_piece piece) {
    const sit_bitboard dark = 0xAA55AA55AA55AA55ULL;
    sit_bitboard free = ~(part->pawns[0] | part->pawns[1]);
    if (piece == SIT_PAWN)
        return part->pawns[color];
    if (!part->material.men[color][piece])
        return 0;
    return sit_keeps_shade(piece) ? free & (part->shade[color] ? ~dark : dark) : free;
}

/* `exit` comes with all but the part after it. */
static sit_part_exit completed_exit(const sit_part *part, sit_color mover, sit_part_exit exit) {
    sit_part *after = &exit.after;
    sit_color enemy = sit_opponent(mover);
    *after = *part;
    if (exit.victim != SIT_PIECE_KINDS) {
        after->material.men[enemy][exit.victim]--;
        after->pawns[enemy] &= exit.victim == SIT_PAWN ? ~exit.to : ~0ULL;
        after->shade[enemy] &= !sit_keeps_shade(exit.victim);
    }
    if (exit.pawn >= 0)
        after->pawns[mover] ^= sit_bit(exit.pawn) | (exit.promotes ? 0 : exit.to);
    if (exit.promotes) {
        after->material = sit_material_promoted(part->material, mover);
        after->shade[mover] = (uint8_t)sit_shade(exit.pawn);
    }
    return exit;
}

static int add_pawn_exits(const sit_part *part, sit_color mover, int pawn, sit_part_exit *exits) {
    sit_bitboard free = ~(part->pawns[0] | part->pawns[1]);
    int count = 0;
    sit_part_exit exit = {.pawn = pawn, .victim = SIT_PIECE_KINDS};
    if ((exit.to = sit_quiet_targets(mover, SIT_PAWN, pawn, ~free) & free))
        exits[count++] = completed_exit(part, mover, exit);
    for (exit.victim = SIT_ROOK; exit.victim < SIT_PIECE_KINDS; exit.victim++)
        for (sit_bitboard prey = sit_open_attacks[mover][SIT_PAWN][pawn] &
                                 squares_in_part(part, sit_opponent(mover), exit.victim);
             prey;) {
            exit.to = sit_bit(sit_pop(&prey));
            exits[count++] = completed_exit(part, mover, exit);
        }
    exit.promotes = true;
    exit.to = sit_promotion_targets(pawn) & (free | sit_bit(pawn));
    if (sit_material_can_promote(part->material, mover) &&
        sit_promoting_squares(mover, SIT_PAWN, part->material.men[mover][SIT_PAWN]) & sit_bit(pawn))
        exits[count++] = completed_exit(part, mover, exit);
    return count;
}

int sit_part_exits(const sit_part *part, sit_color mover, sit_part_exit exits[SIT_MAX_PART_EXITS]) {
    sit_color enemy = sit_opponent(mover);
    int count = 0;
    sit_part_exit exit = {.pawn = -1};
    for (exit.victim = SIT_ROOK; exit.victim < SIT_PAWN; exit.victim++)
        if ((exit.to = squares_in_part(part, enemy, exit.victim)))
            exits[count++] = completed_exit(part, mover, exit);
    for (sit_bitboard prey = part->pawns[enemy]; prey;) {
        exit.to = sit_bit(sit_pop(&prey));
        exits[count++] = completed_exit(part, mover, exit);
    }
    for (sit_bitboard pawns = part->pawns[mover]; pawns;)
        count += add_pawn_exits(part, mover, sit_pop(&pawns), exits + count);
    return count;
}
