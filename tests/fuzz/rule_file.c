/* A rule file is refused with a cause, or gives rules that survive being written and packed. */
#include "tools/cli/rule_file.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sit_rules rules;
    sit_error error;
    sit_status status = rule_file_parse("own.ini", (const char *)data, size, &rules, &error);
    if (status != SIT_OK) {
        require_refusal(status, &error);
        return 0;
    }
    REQUIRE(sit_rules_check(&rules, NULL) == SIT_OK);

    sit_rules again;
    uint8_t packed[SIT_RULES_PACKED_BYTES];
    REQUIRE(sit_rules_unpack(packed, sit_rules_pack(&rules, packed), &again));
    REQUIRE(sit_rules_equal(&rules, &again));

    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream);
    rule_file_write(stream, &rules);
    REQUIRE(fclose(stream) == 0);
    REQUIRE(rule_file_parse("own.ini", text, size, &again, NULL) == SIT_OK);
    REQUIRE(sit_rules_equal(&rules, &again) && rules.repetition == again.repetition);
    free(text);
    return 0;
}
