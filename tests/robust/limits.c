/* Input far past the stated limits, with 48 MB of address space and five seconds of processor. */
#include "tests/robust/site.h"

#define ROOK_WINS "7k/8/6K1/8/8/8/8/R7 w"
#define LONG_LINE "head -c 100000000 /dev/zero | tr '\\0' 8"

/* `sitb` in the script is the command, under the caps. That on memory counts what can be written,
 * and so leaves out the 30 MB of tables that ICU maps. */
static run_result run_capped(const char *script) {
    site at = site_new("classic");
    site_copy(at, "KRvK.*");
    const char *whole = test_format("export SITB_PATH=\"$1\"; sitb() { (ulimit -d 32000; ulimit -t "
                                    "5; exec \"$0\" \"$@\"); }; %s",
                                    script);
    return run_program(NULL, (const char *[]){"sh", "-c", whole, TEST_SITB, at.dir, NULL});
}

Test(limits, a_batch_goes_on_after_a_line_of_100_mb) {
    run_result run = run_capped("{ " LONG_LINE "; echo; echo " ROOK_WINS
                                "; } | sitb probe --cache 1M --brief --batch -");
    assert_has(assert_status(run, 2).out, "4096 bytes");
    assert_has(run.out, "\"dtm\": 1,");
}

Test(limits, uci_goes_on_after_a_line_of_100_mb) {
    run_result run = run_capped("{ " LONG_LINE "; echo; echo isready; } | sitb uci --cache 1M");
    assert_has(assert_status(run, 0).out, "at most 131072 bytes\n");
    assert_has(strstr(run.out, "at most 131072 bytes"), "\nreadyok\n");
}

Test(limits, an_endless_rule_file_is_refused) {
    assert_has(assert_status(run_capped("sitb rules --rules /dev/zero"), 2).err,
               "at most 65536 bytes");
}

Test(limits, a_long_fen_name_or_list_of_moves_is_refused) {
    const char *const cases[][2] = {
        {"sitb probe --cache 1M $(yes 8/8 | head -n 20000)", "4096 bytes"},
        {"sitb stats K$(yes R | head -n 100000 | tr -d '\\n')vK", "KRRRR"},
        {"sitb stats --dir $(yes d | head -n 100000 | tr -d '\\n') KRvK", "too long"},
        {"sitb probe --cache 1M --rules unlimited --moves \"$(yes Ra2 Kg8 Ra1 Kh8 | head -n "
         "7000)\" " ROOK_WINS,
         "at most 4096 plies"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_has(assert_status(run_capped(cases[i][0]), 2).err, cases[i][1]);
}
