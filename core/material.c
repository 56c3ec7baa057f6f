#include "core/material.h"

#include "core/text.h"

#include <string.h>

sit_status sit_material_check(sit_material material, sit_error *error) {
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        if (!material.men[color][SIT_KING])
            return sit_fail(error, SIT_BAD_INPUT, "%s has no king", sit_color_name(color));
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++) {
            int men = material.men[color][piece];
            if (men <= sit_most_men(piece))
                continue;
            if (sit_most_men(piece) == 1)
                return sit_fail(error, SIT_BAD_INPUT, "%s has a second %s; a side has at most one",
                                sit_color_name(color), sit_piece_name(piece));
            return sit_fail(error, SIT_BAD_INPUT, "%s has %d %ss; a side has at most %d",
                            sit_color_name(color), men, sit_piece_name(piece), sit_most_men(piece));
        }
    }
    return SIT_OK;
}

static sit_status read_name(const char *text, sit_material *material, sit_error *error) {
    int side = SIT_WHITE;
    const char *at = sit_skip_blanks(text);
    for (int letters = 1; *at && !sit_blank_bytes(at); at++, letters++) {
        sit_piece piece = sit_piece_of_letter(*at);
        if (letters >= SIT_MATERIAL_NAME_BYTES)
            return sit_fail(error, SIT_BAD_INPUT, "it has too many men");
        if (piece != SIT_PIECE_KINDS)
            material->men[side][piece]++;
        else if (sit_lower(*at) != 'v')
            return sit_fail(error, SIT_BAD_INPUT, "the men are K, R, N, S, F and P");
        else if (++side > SIT_BLACK)
            break;
    }
    if (side != SIT_BLACK || *sit_skip_blanks(at))
        return sit_fail(error, SIT_BAD_INPUT, "write two sides with a 'v' between, as in KSFvKR");
    return sit_material_check(*material, error);
}

sit_status sit_material_parse(const char *text, sit_material *material, sit_error *error) {
    sit_material read = {0};
    sit_error cause;
    char excerpt[SIT_EXCERPT_BYTES];
    if (read_name(text, &read, &cause) != SIT_OK)
        return sit_fail(error, SIT_BAD_INPUT, "bad material '%s': %s",
                        sit_excerpt(text, strlen(text), excerpt), cause.message);
    *material = sit_material_canonical(read);
    return SIT_OK;
}

char *sit_material_name(sit_material material, char name[SIT_MATERIAL_NAME_BYTES]) {
    const int most = SIT_MATERIAL_NAME_BYTES - 1;
    int length = 0;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        if (color == SIT_BLACK && length < most)
            name[length++] = 'v';
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (int i = 0; i < material.men[color][piece] && length < most; i++)
                name[length++] = SIT_PIECE_LETTERS[piece];
    }
    name[length] = '\0';
    return name;
}

int sit_material_side_men(sit_material material, sit_color color) {
    int men = 0;
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
        men += material.men[color][piece];
    return men;
}

int sit_material_men(sit_material material) {
    return sit_material_side_men(material, SIT_WHITE) + sit_material_side_men(material, SIT_BLACK);
}

int sit_material_pawns(sit_material material) {
    return material.men[SIT_WHITE][SIT_PAWN] + material.men[SIT_BLACK][SIT_PAWN];
}

bool sit_material_equal(sit_material a, sit_material b) {
    return memcmp(a.men, b.men, sizeof a.men) == 0;
}

sit_material sit_material_swapped(sit_material material) {
    sit_material swapped;
    memcpy(swapped.men[SIT_WHITE], material.men[SIT_BLACK], SIT_PIECE_KINDS);
    memcpy(swapped.men[SIT_BLACK], material.men[SIT_WHITE], SIT_PIECE_KINDS);
    return swapped;
}

bool sit_sides_are_alike(sit_material material) {
    return sit_material_equal(material, sit_material_swapped(material));
}

bool sit_material_is_canonical(sit_material material) {
    int lead =
        sit_material_side_men(material, SIT_WHITE) - sit_material_side_men(material, SIT_BLACK);
    if (lead)
        return lead > 0;
    return memcmp(material.men[SIT_WHITE], material.men[SIT_BLACK], SIT_PIECE_KINDS) >= 0;
}

sit_material sit_material_canonical(sit_material material) {
    return sit_material_is_canonical(material) ? material : sit_material_swapped(material);
}

bool sit_material_is_lone_king(sit_material material) {
    return sit_material_side_men(material, SIT_WHITE) == 1 ||
           sit_material_side_men(material, SIT_BLACK) == 1;
}

bool sit_material_is_insufficient(sit_material material) {
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        if (material.men[color][SIT_ROOK] || material.men[color][SIT_ELEPHANT])
            return false;
    return sit_material_men(material) <= 3;
}

bool sit_material_can_promote(sit_material material, sit_color color) {
    return material.men[color][SIT_PAWN] && !material.men[color][SIT_PROMOTED];
}

sit_material sit_material_promoted(sit_material material, sit_color color) {
    material.men[color][SIT_PAWN]--;
    material.men[color][SIT_PROMOTED]++;
    return material;
}

/* Whether a side's men can become the others, by losing some and promoting one. */
static bool can_become(const uint8_t *men, const uint8_t *others) {
    int promotions = others[SIT_PROMOTED] > men[SIT_PROMOTED];
    for (int piece = SIT_ROOK; piece < SIT_PROMOTED; piece++)
        if (men[piece] < others[piece])
            return false;
    return men[SIT_PAWN] >= others[SIT_PAWN] + promotions;
}

bool sit_material_leads_to(sit_material from, sit_material to) {
    for (int white = 0; white < 2; white++)
        if (can_become(from.men[white], to.men[SIT_WHITE]) &&
            can_become(from.men[!white], to.men[SIT_BLACK]))
            return true;
    return false;
}

sit_material sit_bare_kings(void) {
    sit_material material = {{{0}}};
    material.men[SIT_WHITE][SIT_KING] = material.men[SIT_BLACK][SIT_KING] = 1;
    return material;
}

bool sit_material_next_force(sit_material *material) {
    uint8_t *men = material->men[SIT_WHITE];
    for (int piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
        if (men[piece]++ < sit_most_men((sit_piece)piece))
            return true;
        men[piece] = 0;
    }
    return false;
}

static int add_successor(sit_material *successors, int count, sit_material material) {
    if (sit_material_men(material) == 2)
        return count;
    material = sit_material_canonical(material);
    for (int i = 0; i < count; i++)
        if (sit_material_equal(successors[i], material))
            return count;
    successors[count] = material;
    return count + 1;
}

int sit_material_successors(sit_material material, sit_material successors[SIT_MAX_SUCCESSORS]) {
    int count = 0;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
            if (!material.men[color][piece])
                continue;
            sit_material after = material;
            after.men[color][piece]--;
            count = add_successor(successors, count, after);
            if (piece == SIT_PAWN && sit_material_can_promote(material, color))
                count = add_successor(successors, count, sit_material_promoted(material, color));
        }
    }
    return count;
}

typedef struct {
    sit_material *endings;
    size_t capacity;
    size_t count;
} ending_list;

/* Shares out `left` more men that are not pawns, over the kinds from `slot` on (white's, then
 * black's), earlier letters first. */
static void list_pieces(ending_list *list, sit_material material, int slot, int left) {
    const int kinds = SIT_PAWN - SIT_ROOK;
    if (!left) {
        if (!sit_material_is_canonical(material))
            return;
        if (list->count < list->capacity)
            list->endings[list->count] = material;
        list->count++;
    } else if (slot < 2 * kinds) {
        sit_piece piece = (sit_piece)(SIT_ROOK + slot % kinds);
        for (int men = left < sit_most_men(piece) ? left : sit_most_men(piece); men >= 0; men--) {
            material.men[slot / kinds][piece] = (uint8_t)men;
            list_pieces(list, material, slot + 1, left - men);
        }
    }
}

size_t sit_material_list(int most_men, sit_material *endings, size_t capacity) {
    const int most_pawns = sit_most_men(SIT_PAWN);
    ending_list list = {endings, capacity, 0};
    /* A capture leaves fewer men, and a promotion as many men but fewer pawns. */
    for (int men = 3; men <= most_men && men <= 32; men++) {
        for (int pawns = 0; pawns <= men - 2; pawns++) {
            for (int white = pawns; white >= 0 && pawns - white <= most_pawns; white--) {
                sit_material material = sit_bare_kings();
                material.men[SIT_WHITE][SIT_PAWN] = (uint8_t)white;
                material.men[SIT_BLACK][SIT_PAWN] = (uint8_t)(pawns - white);
                if (white <= most_pawns)
                    list_pieces(&list, material, 0, men - 2 - pawns);
            }
        }
    }
    return list.count;
}
