#include "tests/crosscheck/random_rules.h"

#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <string.h>

static const char *yes_or_no(unsigned bit) { return bit ? "yes" : "no"; }

/* Most rows are kept, greater forces first, so that a promotion often changes the row. */
static const char *random_rows(uint64_t *state, char piece, bool with_pawns, unsigned most_moves) {
    const char *rows = "";
    const char *const others[] = {"P", "F", piece == 'R' ? "N" : "R", ""};
    for (int i = !with_pawns; i < 4; i++)
        if (test_random(state, 3) || (i == 3 && !*rows))
            rows = test_format("%s%c%s = %u\n", rows, piece, others[i],
                               2 + test_random(state, most_moves));
    if (with_pawns && !test_random(state, 3))
        rows = test_format("%sP = %u\n", rows, 2 + test_random(state, most_moves));
    return rows;
}

const char *random_rule_file(unsigned seed, char piece) {
    static const char *const stalemates[] = {"no", "yes", "automatic"};
    static const char *const drawn[] = {"none", "none", "KFvK KFvKF", "KSvK KRvKF", "KRvK", "KPvK"};
    uint64_t state = seed;
    unsigned most_moves = piece == 'R' ? 12 : 24;
    const char *rows = random_rows(&state, piece, seed & 1, most_moves);
    unsigned move_rule = test_random(&state, 8) ? 2 + test_random(&state, most_moves / 2) : 0;
    const char *text = test_format(
        "# seed %u\nbase = unlimited\n[count]\n%swith_pawns = %s\nexact_forces = %s\n"
        "stops_move_rule = %s\n[draws]\nmove_rule = %s\nmaterial = %s\npromotion_stalemate = %s\n"
        "[promotion]\nmay_attack = %s\n",
        seed, rows, yes_or_no(seed & 1), yes_or_no(seed & 2), yes_or_no(seed & 4),
        move_rule ? test_format("%u", move_rule) : "none", drawn[test_random(&state, 6)],
        stalemates[seed % 3], sit_may_attack_name((sit_may_attack)(seed / 3 % 3)));
    const char *path = test_format("%s/random.ini", test_temp_dir());
    test_write_file(path, text, strlen(text));
    return path;
}

plain_tally expect_plain_values_at_random(unsigned seed, char piece, const char *const *names) {
    const char *dir = test_temp_dir();
    const char *rules = random_rule_file(seed, piece);
    for (const char *const *name = names; *name; name++)
        generate_tables(dir, rules, *name);
    return expect_plain_values(dir, rules, names, 16);
}
