#include "tests/support/scene.h"

Test(four_men, every_table_is_right) {
    const char *rules[] = {"classic", "fairy", "federation", "cutechess", "unlimited"};
    for (int i = 0; i < 5; i++) {
        scene at = {test_tables_dir(), rules[i]};
        run_result run = scene_run(at, "verify", "--men", "4");
        expect_status(run, 0);
        expect_text(run.out, "34 right in full");
        expect_text(run.out, " 0 not on it");
    }
}
