#include "tests/support/positions.h"

#include <criterion/criterion.h>

Test(rules, count_limits) {
    static const struct {
        const char *material;
        int classic, fairy;
    } cases[] = {{"KRvK", 32, 32},    {"KRSFvK", 32, 32}, {"KSFvK", 88, 88}, {"KNSFvK", 88, 88},
                 {"KNFvK", 128, 128}, {"KSSvK", 0, 88},   {"KNNvK", 0, 128}, {"KFvK", 0, 0},
                 {"KRPvK", 0, 0},     {"KRvKF", 0, 0},    {"KvK", 0, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_material material = test_material(cases[i].material);
        cr_expect_eq(sit_rules_count_limit_plies(sit_rules_builtin("classic"), material),
                     cases[i].classic, "%s", cases[i].material);
        cr_expect_eq(
            sit_rules_count_limit_plies(sit_rules_builtin("Fairy"), sit_material_swapped(material)),
            cases[i].fairy, "%s", cases[i].material);
        cr_expect_eq(sit_rules_count_limit_plies(sit_rules_builtin("UNLIMITED"), material), 0);
    }
    cr_expect_null(sit_rules_builtin("classics"));
    cr_expect_null(sit_rules_builtin(""));
}

/* Table files and folder names are made from these bytes, so they must never change. */
Test(rules, packed_bytes_are_fixed) {
    static const uint8_t fairy[] = {100, 0, 1, 3,  0, 1, 0, 0, 0, 16, 0, 0,
                                    0,   1, 0, 44, 0, 0, 1, 0, 0, 64, 0};
    uint8_t bytes[SIT_RULES_PACKED_BYTES];
    cr_assert_eq(sit_rules_pack(sit_rules_builtin("fairy"), bytes), sizeof fairy);
    cr_expect_arr_eq(bytes, fairy, sizeof fairy);
}

Test(rules, packing_reads_back_and_refuses_damage) {
    const sit_rules *classic = sit_rules_builtin("classic");
    uint8_t bytes[SIT_RULES_PACKED_BYTES];
    size_t size = sit_rules_pack(classic, bytes);
    sit_rules read;
    cr_assert(sit_rules_unpack(bytes, size, &read));
    cr_expect(sit_rules_equal(&read, classic));
    cr_expect(sit_rules_drawn_by_material(&read, test_material("KSFvKR")));
    for (size_t shorter = 0; shorter < size; shorter++)
        cr_expect_not(sit_rules_unpack(bytes, shorter, &read));
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 0x80;
        cr_expect_not(sit_rules_unpack(bytes, size, &read) && sit_rules_equal(&read, classic));
        bytes[at] ^= 0x80;
    }
}

Test(rules, may_attack_is_packed_and_repetition_is_not) {
    sit_rules rules = *sit_rules_builtin("classic");
    rules.repetition = true;
    cr_expect(sit_rules_equal(&rules, sit_rules_builtin("classic")));
    uint8_t bytes[SIT_RULES_PACKED_BYTES];
    sit_rules read;
    size_t size = 0;
    for (int rule = SIT_ATTACK_NEVER; rule <= SIT_ATTACK_ALWAYS; rule++) {
        rules.may_attack = (sit_may_attack)rule;
        size = sit_rules_pack(&rules, bytes);
        cr_expect_eq(bytes[2], 64 * rule);
        cr_expect(sit_rules_unpack(bytes, size, &read) && read.may_attack == rules.may_attack);
    }
    bytes[2] = 192;
    cr_expect_not(sit_rules_unpack(bytes, size, &read));
}

Test(rules, the_order_of_drawn_endings_means_nothing) {
    const sit_rules *classic = sit_rules_builtin("classic");
    sit_rules other = *classic;
    other.drawn[0] = other.drawn[2] = classic->drawn[1];
    other.drawn[1] = classic->drawn[0];
    other.drawn_endings = 3;
    cr_expect(sit_rules_equal(&other, classic));
    other.drawn_endings = 1;
    cr_expect_not(sit_rules_equal(&other, classic));
}
