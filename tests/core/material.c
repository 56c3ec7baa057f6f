#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <string.h>

Test(material, is_insufficient_only_where_no_mate_can_come) {
    sit_material endings[64];
    size_t count = sit_material_list(4, endings, 64);
    for (size_t i = 0; i < count; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        sit_material_name(endings[i], name);
        bool wanted = !strcmp(name, "KNvK") || !strcmp(name, "KFvK") || !strcmp(name, "KPvK");
        cr_expect_eq(sit_material_is_insufficient(endings[i]), wanted, "%s", name);
        cr_expect_eq(sit_material_is_insufficient(sit_material_swapped(endings[i])), wanted);
    }
    cr_expect(sit_material_is_insufficient(sit_bare_kings()));
}

Test(material, names_become_canonical) {
    static const char *const cases[][2] = {
        {"KSFvKR", "KSFvKR"}, {"KRvKFS", "KSFvKR"},   {" krVsfk\r\n", "KSFvKR"}, {"KNvKR", "KRvKN"},
        {"KSvKN", "KNvKS"},   {"KNSvKRP", "KRPvKNS"}, {"KBQvK", "KSFvK"},        {"KvK", "KvK"},
    };
    char name[SIT_MATERIAL_NAME_BYTES];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_expect_str_eq(sit_material_name(test_material(cases[i][0]), name), cases[i][1]);
}

Test(material, mistakes_name_the_cause) {
    static const char *const cases[][2] = {
        {"", "two sides"},
        {"KRK", "two sides"},
        {"KvKvK", "two sides"},
        {"KRvK KNvK", "two sides"},
        {"KXvK", "the men are"},
        {"RvK", "no king"},
        {"KFFvK", "second general"},
        {"KRRRvK", "3 rooks"},
        {"KPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPPvK", "too many"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_material material;
        sit_error error = {0};
        cr_expect_eq(sit_material_parse(cases[i][0], &material, &error), SIT_BAD_INPUT);
        cr_expect_not_null(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

static size_t place_of(const sit_material *endings, size_t count, sit_material material) {
    size_t place = 0;
    while (place < count && !sit_material_equal(endings[place], material))
        place++;
    return place;
}

Test(material, the_list_has_each_ending_after_its_successors) {
    cr_expect_eq(sit_material_list(2, NULL, 0), 0);
    cr_expect_eq(sit_material_list(3, NULL, 0), 5);
    cr_expect_eq(sit_material_list(4, NULL, 0), 5 + 29);
    cr_expect_eq(sit_material_list(5, NULL, 0), 5 + 29 + 97);
    enum { COUNT = 5 + 29 + 97 + 280 };
    sit_material endings[COUNT];
    cr_assert_eq(sit_material_list(6, endings, COUNT), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert_eq(place_of(endings, COUNT, endings[i]), i);
        sit_material next[SIT_MAX_SUCCESSORS];
        for (int n = sit_material_successors(endings[i], next) - 1; n >= 0; n--)
            cr_assert_lt(place_of(endings, COUNT, next[n]), i);
    }
}

Test(material, successors) {
    sit_material next[SIT_MAX_SUCCESSORS];
    cr_expect_eq(sit_material_successors(test_material("KRvK"), next), 0);
    cr_expect_eq(sit_material_successors(test_material("KFPvK"), next), 2, "no second general");
    cr_assert_eq(sit_material_successors(test_material("KPvKP"), next), 2);
    cr_expect_lt(place_of(next, 2, test_material("KPvK")), 2);
    cr_expect_lt(place_of(next, 2, test_material("KFvKP")), 2);
}
