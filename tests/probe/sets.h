/* Table sets and positions for the tests of the public interface. Each call asserts success. */
#ifndef SIT_TESTS_PROBE_SETS_H
#define SIT_TESTS_PROBE_SETS_H

#include "probe/sitb.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        sitb_error error;                                                                          \
        cr_assert_eq(call, SITB_OK, "%s", error.message);                                          \
    } while (0)

/* Every ending of up to four men. */
sitb_set *open_full_set(const char *rules, size_t cache_bytes);

/* A directory of the test's own, to be filled with some of those files. */
typedef struct {
    const char *dir;
    const char *rules;
} partial_set;

partial_set partial_set_make(const char *rules);
/* Links the files that match a pattern such as "KRvK.*". */
void partial_set_link(const partial_set *partial, const char *pattern);
/* Copies a file of the full set, such as "fairy/KRvK.wdl", under a name. Returns the copy's path.
 */
const char *partial_set_copy(const partial_set *partial, const char *source, const char *name);
sitb_set *partial_set_open(const partial_set *partial);

sitb_position position_of(const sitb_set *set, const char *fen);
/* Lasts until the next call. */
const char *fen_of(const sitb_position *position);
/* A legal position at fresh clocks, with either colour as the first side of `material`. */
sitb_position random_position_of(const sitb_set *set, const char *material, uint64_t *seed);

sitb_result result_of(sitb_set *set, const sitb_position *position);
sitb_answer answer_of(sitb_set *set, const sitb_position *position);
sitb_position position_after(const sitb_set *set, sitb_position position, sitb_move move);

#endif
