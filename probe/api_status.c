/* Statuses, messages and names for the public calls. */
#include "probe/api.h"

#include <stdio.h>

sitb_status sit_api_fail(sitb_error *error, sitb_status status, const char *message) {
    if (error) {
        *error = (sitb_error){.status = status};
        (void)snprintf(error->message, sizeof error->message, "%s", message);
    }
    return status;
}

sitb_status sit_api_report(const sit_error *cause, sitb_status bad_input, sitb_error *error) {
    const sitb_status statuses[] = {
        [SIT_OK] = SITB_OK,
        [SIT_BAD_INPUT] = bad_input,
        [SIT_MISSING] = SITB_MISSING,
        [SIT_CORRUPT] = SITB_CORRUPT,
        [SIT_WRONG_RULES] = SITB_WRONG_RULES,
        [SIT_NO_MEMORY] = SITB_NO_MEMORY,
        [SIT_SYSTEM] = SITB_SYSTEM,
        [SIT_CANCELLED] = SITB_SYSTEM,
        [SIT_TOO_NEW] = SITB_CORRUPT,
    };
    return sit_api_fail(error, statuses[cause->status], cause->message);
}

const char *sitb_version(void) { return SIT_VERSION; }

const char *sitb_status_name(sitb_status status) {
    static const char *const names[] = {
        [SITB_OK] = "ok",
        [SITB_MISSING] = "missing",
        [SITB_CORRUPT] = "corrupt",
        [SITB_WRONG_RULES] = "wrong-rules",
        [SITB_ILLEGAL_POSITION] = "illegal-position",
        [SITB_ILLEGAL_MOVE] = "illegal-move",
        [SITB_BAD_ARGUMENT] = "bad-argument",
        [SITB_NOT_CACHED] = "not-cached",
        [SITB_NO_MEMORY] = "no-memory",
        [SITB_SYSTEM] = "system",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown";
}

const char *sitb_result_name(sitb_result result) {
    static const char *const names[] = {"loss",       "maybe-loss", "blessed-loss", "draw",
                                        "cursed-win", "maybe-win",  "win"};
    return result >= SITB_LOSS && result <= SITB_WIN ? names[result - SITB_LOSS] : "unknown";
}
