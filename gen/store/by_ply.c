#include "gen/store/by_ply.h"

#include <stdlib.h>
#include <string.h>

typedef struct sit_chain_link {
    size_t word;   /* where its record starts */
    size_t before; /* the link before it in its chain; 0 for none */
} chain_link;

static bool make_room(sit_by_ply *waiting, size_t capacity) {
    uint64_t *words = realloc(waiting->words, capacity * sizeof *words);
    if (!words)
        return false;
    waiting->words = words;
    chain_link *links =
        realloc(waiting->links, (capacity / (SIT_RECORD_HEAD_WORDS + 1) + 1) * sizeof *links);
    if (!links)
        return false;
    waiting->links = links;
    links[0] = (chain_link){0};
    waiting->capacity = capacity;
    return true;
}

bool sit_by_ply_add(sit_by_ply *waiting, const sit_kernels *kernels, const sit_sorted_slice *sorted,
                    uint32_t slice) {
    size_t most = waiting->used + (size_t)sorted->count * (SIT_RECORD_HEAD_WORDS + 64);
    if (most > waiting->capacity && !make_room(waiting, 2 * most))
        return false;
    for (int slot = 0; slot < sorted->count; slot++) {
        sit_score score = sorted->score[slot];
        int ply = score == SIT_SCORE_NONE ? 0 : sit_score_plies(score);
        if (ply != SIT_CURSED_PLY && ply > waiting->last_ply)
            waiting->last_ply = ply;
        size_t *newest = &waiting->newest[score > SIT_SCORE_DRAW ? SIT_WINS : SIT_LOSSES][ply];
        waiting->links[++waiting->count] = (chain_link){waiting->used, *newest};
        *newest = waiting->count;
        sit_record *record = (sit_record *)(waiting->words + waiting->used);
        uint64_t rows = sorted->rows[slot];
        *record = (sit_record){slice, (uint16_t)ply, (uint16_t)sit_count(rows), rows};
        kernels->pack(sorted->set[slot], rows, record->set);
        waiting->used += sit_record_words(record);
    }
    return true;
}

/* Asks for a link's record, and gives the link before. */
static size_t ask_for_record(const sit_by_ply *waiting, size_t at) {
    for (size_t word = 0; word < 24; word += 8)
        __builtin_prefetch(waiting->words + waiting->links[at].word + word);
    return waiting->links[at].before;
}

static bool write_chain(const sit_by_ply *waiting, size_t at, sit_journal *journal,
                        sit_page_store *pages, uint64_t *records) {
    enum { AHEAD_RECORDS = 12 };
    size_t ahead = at;
    for (int i = 0; i < AHEAD_RECORDS && ahead; i++)
        ahead = ask_for_record(waiting, ahead);
    for (; at; at = waiting->links[at].before, ++*records) {
        ahead = ask_for_record(waiting, ahead);
        const sit_record *from = (const sit_record *)(waiting->words + waiting->links[at].word);
        sit_record *to =
            sit_journal_add(journal, pages, from->slice, from->ply, from->rows, from->row_count);
        if (!to)
            return false;
        memcpy(to->set, from->set, from->row_count * sizeof *to->set);
    }
    return true;
}

bool sit_by_ply_write_sections(sit_by_ply *waiting, size_t sections, const sit_journals *journals,
                               sit_color side, uint32_t chunk,
                               uint64_t records[2][SIT_CURSED_PLY + 1]) {
    int last_ply = 0;
    for (const sit_by_ply *each = waiting; each < waiting + sections; each++)
        last_ply = each->last_ply > last_ply ? each->last_ply : last_ply;
    for (int i = 0; i <= last_ply + 1; i++)
        for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
            for (sit_by_ply *each = waiting + sections; each > waiting;) {
                int ply = i > last_ply ? SIT_CURSED_PLY : i;
                size_t *newest = &(--each)->newest[outcome][ply];
                if (!write_chain(each, *newest, &journals->of[side][outcome][chunk],
                                 journals->pages, &records[outcome][ply]))
                    return false;
                *newest = 0;
            }
    for (sit_by_ply *each = waiting; each < waiting + sections; each++) {
        each->used = each->count = 0;
        each->last_ply = 0;
    }
    return true;
}

bool sit_by_ply_write(sit_by_ply *waiting, const sit_journals *journals, sit_color side,
                      uint32_t chunk, uint64_t records[2][SIT_CURSED_PLY + 1]) {
    return sit_by_ply_write_sections(waiting, 1, journals, side, chunk, records);
}

void sit_by_ply_release(sit_by_ply *waiting) {
    free(waiting->words);
    free(waiting->links);
}
