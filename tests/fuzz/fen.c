/* A FEN is refused with a cause, or gives a legal state that is written and read back the same. */
#include "core/fen.h"
#include "tests/fuzz/target.h"

static void read_under(const char *text, const sit_rules *rules) {
    sit_state state;
    sit_error error;
    sit_status status = sit_fen_parse(text, rules, &state, &error);
    if (status != SIT_OK) {
        require_refusal(status, &error);
        return;
    }
    REQUIRE(!sit_fen_is_blank(text));
    REQUIRE(sit_position_check(&state.position, NULL) == SIT_OK);
    REQUIRE(sit_clocks_check(&state.clocks, NULL, &state.position, NULL) == SIT_OK);
    char written[2][SIT_FEN_BYTES];
    sit_state again;
    REQUIRE(sit_fen_parse(sit_fen_write(&state, written[0]), rules, &again, NULL) == SIT_OK);
    REQUIRE(sit_position_equal(&state.position, &again.position));
    REQUIRE(strcmp(written[0], sit_fen_write(&again, written[1])) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size);
    read_under(text, sit_rules_builtin("fairy"));
    read_under(text, sit_rules_builtin("unlimited"));
    free(text);
    return 0;
}
