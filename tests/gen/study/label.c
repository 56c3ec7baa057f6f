#include "gen/study/label.h"
#include "core/fen.h"
#include "gen/study/mates.h"
#include "gen/study/search.h"
#include "probe/root.h"
#include "tests/gen/study/tables.h"

static void expect_as_a_root_probe(sit_set *set, const sit_position *position) {
    sit_prober prober;
    sit_prober_init(&prober, set, NULL);
    sit_label label;
    sitb_root root;
    sit_game game = {.state = sit_fresh_state(&set->rules, position)};
    bool same = sit_label_make(&prober, position, &label) == SIT_OK &&
                sit_probe_root(&prober, &game, &root) == SIT_OK &&
                label.answer.result == root.answer.result && label.legal_moves == root.move_count;
    int best = 0;
    int keeping = 0;
    for (int i = 0; same && i < root.move_count; i++) {
        const sitb_root_move *move = &root.moves[i];
        keeping += root.answer.result != SITB_LOSS &&
                   sit_outcome(move->result) == sit_outcome(root.answer.result);
        bool listed = false;
        for (int j = 0; j < label.best.count; j++)
            listed |= sit_move_equal(label.best.moves[j], sit_move_of(move->move));
        best += listed;
        same = listed == (move->rank == 1);
    }
    char fen[SIT_FEN_BYTES];
    if (!same || best != label.best.count || keeping != label.keeping_moves)
        cr_assert_fail("%s under %s", sit_fen_write_position(position, fen), set->rules.name);
}

/* Draws some positions of each result, since the cursed ones are rare. */
static void expect_labels(const char *rules, const char *name) {
    sit_material material = material_of(name);
    sit_layout layout;
    sit_layout_init(&layout, material);
    sit_search search = {.set = set_of(rules, name), .pool = pool_of(1), .to_move = {true, true}};
    int checked = 0;
    for (int result = 0; result < SIT_STORED_RESULTS; result++) {
        search.results = 1U << result;
        uint64_t place = 0;
        cr_assert_eq(sit_sample_new(300, 1, &search.sample, NULL), SIT_OK);
        cr_assert_eq(sit_search_run(&search, material, &place, NULL), SIT_OK);
        sit_sample_draw(search.sample);
        for (sit_color side = SIT_WHITE; sit_sample_next(search.sample, 0, &side, &place);) {
            sit_position position = sit_scan_position(&layout, place, side);
            expect_as_a_root_probe(search.set, &position);
            checked++;
        }
        sit_sample_free(search.sample);
    }
    cr_expect_geq(checked, 900);
    sit_pool_free(search.pool);
    sit_set_close(search.set);
}

Test(label, is_as_a_root_probe_under_a_count) {
    expect_labels("classic", "KSFvK");
    expect_labels("classic", "KSPvK");
}

Test(label, is_as_a_root_probe_under_both_limits) {
    expect_labels("fairy", "KNPvK");
    expect_labels("fairy", "KRvKP");
    expect_labels("cutechess", "KSPvK");
    expect_labels("cutechess", "KNPvK");
    expect_labels("base = fairy\n[draws]\nmove_rule = 9\n", "KRvKN");
}
