/* The short texts of a command line: an ending's name, a list of metrics, a size and a number. */
#include "tests/fuzz/target.h"
#include "tools/answer/game_text.h"
#include "tools/cli/generation.h"

static bool accepted(sit_status status, const sit_error *error) {
    if (status != SIT_OK)
        require_refusal(status, error);
    return status == SIT_OK;
}

static void check_material(sit_material material) {
    REQUIRE(sit_material_check(material, NULL) == SIT_OK && sit_material_is_canonical(material));
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_material again;
    REQUIRE(sit_material_parse(sit_material_name(sit_material_swapped(material), name), &again,
                               NULL) == SIT_OK);
    REQUIRE(sit_material_equal(material, again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size);
    sit_error error;
    sit_material material;
    unsigned metrics = 0;
    uint64_t bytes = 0;
    int number = 0;
    if (accepted(sit_material_parse(text, &material, &error), &error))
        check_material(material);
    if (accepted(cli_parse_metrics(text, &metrics, &error), &error))
        REQUIRE(metrics > 0 && metrics <= SIT_ALL_METRICS);
    if (accepted(cli_parse_size("--memory", text, &bytes, &error), &error))
        REQUIRE(bytes > 0);
    if (accepted(cli_parse_number("--men", text, 3, 8, &number, &error), &error))
        REQUIRE(number >= 3 && number <= 8);
    if (accepted(game_text_read_halfmove(text, &number, &error), &error))
        REQUIRE(number >= 0 && number <= SIT_MAX_CLOCK);
    free(text);
    return 0;
}
