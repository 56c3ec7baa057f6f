#include "gen/solve/exits.h"

#include "gen/bulk/ring.h"
#include "gen/solve/budget.h"
#include "gen/solve/promotions.h"
#include "gen/solve/sources.h"
#include "tables/index/slice_sets.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t word;   /* where its record starts */
    size_t before; /* the link before it in its chain; 0 for none */
} chain_link;

/* A chunk's exits are found slice by slice but wanted ply by ply, so they wait here, in a chain for
 * each outcome and ply. The links lie apart from the records, so that those can be asked for ahead.
 */
typedef struct {
    size_t newest[2][SIT_CURSED_PLY + 1];
    int last_ply; /* the cursed one apart */
    uint64_t *words;
    size_t used, capacity;
    chain_link *links; /* from 1 on */
    size_t count;
} chains;

typedef struct {
    sit_pass *pass;
    sit_layout promoted; /* whose chunks the work goes by */
    uint32_t first_place;
    chains *waiting; /* by worker */
    /* By side. A promotion may lead to a search of the other king's moves. */
    uint16_t order[2][SIT_MAX_CHUNKS];
} finding;

static bool make_room(chains *waiting, size_t capacity) {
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

static bool chain_slice(chains *waiting, const sit_kernels *kernels, const sit_sorted_slice *sorted,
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
static size_t ask_for_record(const chains *waiting, size_t at) {
    for (size_t word = 0; word < 24; word += 8)
        __builtin_prefetch(waiting->words + waiting->links[at].word + word);
    return waiting->links[at].before;
}

static bool write_chain(const chains *waiting, size_t at, sit_journal *journal,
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

static bool write_chains(chains *waiting, const sit_pass *pass, sit_scratch *scratch,
                         sit_color side, uint32_t chunk) {
    for (int step = 0; step <= waiting->last_ply + 1; step++)
        for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
            int ply = step > waiting->last_ply ? SIT_CURSED_PLY : step;
            if (!write_chain(waiting, waiting->newest[outcome][ply],
                             &pass->exits.of[side][outcome][chunk], pass->pages,
                             &scratch->counts.exits[side][outcome][ply]))
                return false;
            waiting->newest[outcome][ply] = 0;
        }
    waiting->used = waiting->count = 0;
    waiting->last_ply = 0;
    return true;
}

static sit_status find_in_chunk(const finding *job, int worker, sit_color side, uint32_t chunk,
                                sit_last_made *last, sit_error *error) {
    const sit_pass *pass = job->pass;
    const sit_kernels *kernels = pass->kernels;
    const sit_layout *layout = &pass->frame->layout;
    sit_scratch *scratch = pass->scratch[worker];
    const int *king = pass->frame->chunk[chunk].king;
    sit_score *promotions = NULL;
    if (sit_material_can_promote(layout->material, side)) {
        promotions = scratch->chunk[0];
        sit_status status = sit_best_promotions(pass, scratch, king, side, last, promotions, error);
        if (status != SIT_OK)
            return status;
    }
    sit_captures captures;
    sit_sources_captures(pass, scratch, king, side, &captures);

    int rows = sit_slice_rows(layout);
    bool kept = true;
    for (uint32_t slice = 0; slice < pass->frame->slices && kept; slice++) {
        sit_slice at = sit_slice_at(layout, king, slice);
        uint64_t kept_rows = pass->frame->kept_rows[slice];
        if (!at.possible || !kept_rows)
            continue;
        _Alignas(64) sit_score best[64 * 64];
        uint64_t legal[64];
        uint64_t unused[64];
        sit_slice_safe(layout, &at, sit_opponent(side), legal);
        scratch->counts.legal[side] +=
            (uint64_t)pass->frame->chunk[chunk].weight * kernels->pack(legal, kept_rows, unused);
        kernels->best_capture(layout, &at, slice, captures.list, captures.count,
                              sit_first(kept_rows), best);
        size_t first = 64 * (size_t)sit_first(kept_rows);
        if (promotions)
            kernels->raise(best + first, promotions + (size_t)slice * 64 * 64 + first,
                           64 * (size_t)rows - first);
        kernels->sort(best, legal, sit_first(kept_rows), rows, &scratch->sorted);
        kept = chain_slice(&job->waiting[worker], kernels, &scratch->sorted, slice);
    }
    if (!kept || !write_chains(&job->waiting[worker], pass, scratch, side, chunk))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_journals_settle(&pass->exits, &scratch->io, side, SIT_WINS, chunk);
    sit_journals_settle(&pass->exits, &scratch->io, side, SIT_LOSSES, chunk);
    return sit_spill_status(&scratch->io, error);
}

static sit_status find_at_place(void *context, int worker, uint32_t item, sit_error *error) {
    const finding *job = context;
    const sit_layout *layout = &job->pass->frame->layout;
    uint32_t place = job->first_place + item / 2;
    sit_color side = item % 2;
    if (worker == 0)
        sit_pass_report(job->pass, SIT_STAGE_DEPENDENCIES, (double)place / job->promoted.chunks);
    uint32_t chunks[SIT_SYMMETRIES];
    int count = sit_chunks_served(
        job->pass, &job->promoted,
        sit_material_can_promote(layout->material, side) ? job->order[side][place] : place, chunks);
    sit_last_made last = {0};
    sit_status status = SIT_OK;
    for (int i = 0; i < count && status == SIT_OK; i++)
        status = find_in_chunk(job, worker, side, chunks[i], &last, error);
    return status;
}

sit_status sit_exits_find(sit_pass *pass, sit_error *error) {
    int threads = sit_pool_threads(pass->pool);
    finding job = {.pass = pass, .waiting = calloc((size_t)threads, sizeof(chains))};
    if (!job.waiting)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const sit_layout *layout = &job.promoted;
    job.promoted = sit_promoting_layout(pass);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        sit_roaming_order(layout, sit_opponent(side), job.order[side]);
    sit_reader saved = sit_pass_saved_state(pass, SIT_FINDING_EXITS);
    job.first_place = (uint32_t)sit_get_number(&saved, layout->chunks);
    sit_status status = SIT_OK;
    sit_buffer state = {0};
    while (job.first_place < layout->chunks && status == SIT_OK) {
        uint32_t count = sit_batch_chunks(layout, job.first_place, threads);
        status = sit_pool_run(pass->pool, 2 * count, find_at_place, &job, error);
        job.first_place += count;
        if (status == SIT_OK && sit_checkpoint_due(pass->checkpoint)) {
            state.size = 0;
            sit_put_number(&state, job.first_place);
            status = sit_pass_save(pass, SIT_FINDING_EXITS, &state, NULL, error);
        }
    }
    free(state.data);
    for (int worker = 0; worker < threads; worker++) {
        free(job.waiting[worker].words);
        free(job.waiting[worker].links);
    }
    free(job.waiting);
    return status;
}
