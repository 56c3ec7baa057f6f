#include "tools/cli/progress.h"

#include <criterion/criterion.h>

Test(progress, the_time_left_follows_the_rate_so_far) {
    cli_progress progress = {.started_seconds = 100};
    cr_expect_lt(cli_progress_estimate(&progress, 0, 101), 0);
    cr_expect_float_eq(cli_progress_estimate(&progress, 0.25, 110), 30, 1e-6);
}

Test(progress, work_from_a_checkpoint_does_not_count_as_speed) {
    cli_progress progress = {.resumed = true};
    cr_expect_lt(cli_progress_estimate(&progress, 0.2, 0), 0);
    cr_expect_lt(cli_progress_estimate(&progress, 0.5, 1), 0);
    cr_expect_float_eq(cli_progress_estimate(&progress, 0.51, 10), 490, 1e-6);
    cr_expect_float_eq(cli_progress_estimate(&progress, 0.52, 20), 480, 1e-6);
}
