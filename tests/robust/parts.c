/* What can befall files of parts, and the commands that mend it. */
#include "tests/support/parts.h"
#include "tables/file/part_file.h"
#include "tests/robust/site.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Nine men in small parts. Those of over six men are made again without reading a whole table. */
#define FEN "3PPPP1/PP6/8/8/8/8/2k5/K1F5 w"
#define NINE "KFPPPPPPvK"
#define EIGHT "KFPPPPPvK"

static void shell(site at, const char *script) {
    assert_status(run_program(NULL, (const char *[]){"sh", "-c", script, TEST_SITB, at.dir,
                                                     at.folder, MADE_PARTS, NULL}),
                  0);
}

static void restore(site at) { shell(at, "cp \"$3\"/classic/*.wdl \"$3\"/classic/*.dtm \"$2\""); }

/* The first test makes the files, and the others wait for it. */
static site site_with_parts(void) {
    site at = site_new("classic");
    assert_status(run_sitb("generate", "--dir", MADE_PARTS, "--from", FEN), 0);
    restore(at);
    return at;
}

static void lose_largest(site at) { shell(at, "rm \"$2\"/" NINE ".* \"$2\"/" EIGHT ".*"); }

static size_t size_of(site at, const char *name) {
    size_t size = 0;
    test_read_file(site_file(at, name), &size);
    return size;
}

static void mend(site at) {
    run_result found = site_run(at, "verify", "--quick");
    cr_assert(found.status == 1 || found.status == 3, "status %d: %s", found.status, found.out);
    char *rest = found.err;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *lead = strstr(line, "run: ") ? "run: " : "with: ";
        assert_has(line, lead);
        run_printed(strstr(line, lead) + strlen(lead));
    }
}

static const char *parts_there(site at) {
    const char *out = assert_status(site_run(at, "verify", "--quick", "--from", FEN), 0).out;
    return test_format("%.*s", (int)(strstr(out, "Files:") - out), out);
}

/* Where a file's batches start, and its first part with blocks. */
typedef struct {
    size_t batch[16], batches, parts;
    sit_part_entry entry;
} layout;

static layout layout_of(site at, const char *name) {
    sit_part_file *file = NULL;
    cr_assert_eq(
        sit_part_file_open(site_file(at, name), NULL, sit_bare_kings(), SIT_WDL, &file, NULL),
        SIT_OK);
    size_t size = 0;
    const uint8_t *bytes = (const uint8_t *)test_read_file(site_file(at, name), &size);
    layout found = {0};
    while (file->known.end < size) {
        const uint8_t *frame = bytes + (found.batch[found.batches++] = file->known.end);
        size_t list = sit_get_fixed(&(sit_reader){frame, frame + 4, false}, 4);
        cr_assert_eq(
            sit_part_file_take_batch(file, frame + SIT_BATCH_FRAME_BYTES, list, size, NULL),
            SIT_OK);
    }
    size_t cursor = 0;
    for (const sit_part_entry *own; (own = sit_part_directory_next(&file->directory, &cursor));)
        if (own->head_bytes && (!found.entry.offset || own->offset < found.entry.offset))
            memcpy(&found.entry, own, sizeof *own);
    found.parts = file->directory.parts;
    sit_part_file_close(file, NULL);
    return found;
}

TestSuite(parts, .timeout = 600);

Test(parts, a_damaged_part_is_named_and_superseded) {
    site at = site_with_parts();
    const char *sound = parts_there(at);
    const char *const names[] = {NINE ".dtm", EIGHT ".wdl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        sit_part_entry entry = layout_of(at, names[i]).entry;
        site_flip(at, names[i], entry.offset + i * entry.head_bytes);
        size_t size = 0;
        const char *damaged = test_read_file(site_file(at, names[i]), &size);
        run_result found = assert_status(site_run(at, "verify", NINE), 1);
        assert_has(found.err, test_format("%s: in the part", names[i]));
        assert_has(found.out, "not checked, for a damaged or missing file: 1.");
        mend(at);
        cr_assert_str_eq(parts_there(at), sound);
        cr_assert_gt(size_of(at, names[i]), size);
        cr_assert_arr_eq(test_read_file(site_file(at, names[i]), NULL) + SIT_DESCRIPTION_OFFSET,
                         damaged + SIT_DESCRIPTION_OFFSET, size - SIT_DESCRIPTION_OFFSET);
    }
    assert_status(site_run(at, "verify", NINE), 0);
}

/* Returns how many parts were made again. A plan must say as many, and change nothing. */
static long repair_counting(site at, const char *ending) {
    const char *before = site_listing(at);
    const char *plan = assert_status(site_run(at, "plan", "--repair", ending), 0).out;
    cr_assert_str_eq(site_listing(at), before);
    const char *err = assert_status(site_run(at, "generate", "--repair", ending), 0).err;
    assert_has(err, "whole, and ");
    long made = strtol(strstr(err, "whole, and ") + strlen("whole, and "), NULL, 10);
    assert_has(plan, test_format("Parts:  %ld to make", made));
    return made;
}

Test(parts, damage_outside_the_parts_costs_only_the_batches_that_it_touches) {
    site at = site_with_parts();
    const char *sound = parts_there(at);
    const char *name = NINE ".wdl";
    layout file = layout_of(at, name);
    cr_assert(file.batches == 3 && file.parts == 4);
    const struct {
        size_t offset;
        long remade;
    } flips[] = {{0, 0},
                 {SIT_PREFIX_BYTES - 1, 0},
                 {SIT_DESCRIPTION_OFFSET + 3, 0},
                 {file.batch[0], 1},
                 {file.batch[0] + 5, 1},
                 {file.batch[1] + SIT_BATCH_FRAME_BYTES, 2},
                 {file.batch[2] + 5, 1}};
    for (size_t i = 0; i < COUNT_OF(flips); i++) {
        restore(at);
        site_flip(at, name, flips[i].offset);
        assert_has(assert_status(site_run(at, "verify", "--quick"), 1).err, "--repair");
        cr_assert_eq(repair_counting(at, NINE), flips[i].remade, "at %zu", flips[i].offset);
        cr_assert_str_eq(parts_there(at), sound);
    }
    /* With a batch's link and list both gone, the next cannot be trusted, but the third can. */
    restore(at);
    int descriptor = open(site_file(at, name), O_WRONLY);
    cr_assert_eq(pwrite(descriptor, (char[16]){0}, 16, (off_t)file.batch[0]), 16);
    close(descriptor);
    cr_assert_eq(repair_counting(at, NINE), 3);
    assert_status(site_run(at, "verify", NINE), 0);
}

Test(parts, whatever_befalls_a_file_the_printed_commands_mend_it) {
    site at = site_with_parts();
    const char *sound = parts_there(at);
    const char *const harms[] = {
        "truncate -s -9 \"$2\"/" NINE ".dtm",
        ": >\"$2\"/" NINE ".wdl",
        ": >\"$2\"/" EIGHT ".dtm",
        "rm \"$2\"/" EIGHT ".dtm",
        "rm \"$2\"/" EIGHT ".*",
        "cp \"$2\"/" NINE ".dtm \"$2\"/" NINE ".wdl",
        "cp \"$2\"/KFvK.wdl \"$2\"/" NINE ".wdl",
        "rm \"$2\"/" EIGHT ".wdl; mkdir \"$2\"/" EIGHT ".wdl",
        "printf '\\7' | dd of=\"$2\"/" NINE ".dtm bs=1 seek=8 conv=notrunc",
    };
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        restore(at);
        shell(at, harms[i]);
        mend(at);
        cr_assert_str_eq(parts_there(at), sound, "%s", harms[i]);
        assert_status(site_run(at, "verify", "--quick", "--metrics", "dtm", NINE), 0);
    }
}

/* Its lists are sound, and would pass for those of drawn parts. */
Test(parts, nothing_is_saved_from_the_file_of_other_rules) {
    site at = site_with_parts();
    site other = site_new("base = classic\n[draws]\nmaterial = KRvKR\n");
    layout file = layout_of(at, EIGHT ".wdl");
    size_t size = 0;
    const char *bytes = test_read_file(site_file(at, EIGHT ".wdl"), &size);
    test_write_file(site_file(other, EIGHT ".wdl"), bytes, size);
    cr_assert_gt(file.batches, 2);
    assert_has(assert_status(site_run(other, "generate", "--repair", EIGHT), 0).err,
               "could be saved");
    cr_assert_eq(layout_of(other, EIGHT ".wdl").parts, 0);
}

Test(parts, a_damaged_part_in_a_later_directory_is_left_there) {
    site later = site_with_parts();
    site_flip(later, NINE ".wdl", layout_of(later, NINE ".wdl").entry.offset);
    const char *before = site_listing(later);
    site at = site_new("classic");
    at.dir = test_format("%s:%s", at.dir, later.dir);
    cr_assert_eq(repair_counting(at, NINE), 1);
    assert_status(site_run(at, "verify", NINE), 0);
    cr_assert_str_eq(site_listing(later), before);
}

/* Its missing parts are built on the damaged one. */
Test(parts, damage_is_mended_before_an_ending_is_made_by_parts) {
    site at = site_new("classic");
    assert_status(site_run(at, "generate", "--whole-men=3", "KFPvK"), 0);
    site_flip(at, "KFPvK.wdl", layout_of(at, "KFPvK.wdl").entry.offset);
    assert_status(site_run(at, "generate", "--repair", "--whole-men=3", "KPPvK"), 0);
    assert_has(assert_status(site_run(at, "verify", "--quick", "KPPvK"), 0).out, "all its 576");
    site_flip(at, "KFPvK.dtm", layout_of(at, "KFPvK.dtm").entry.offset);
    cr_assert_eq(repair_counting(at, "KFPvK"), 1);
    cr_assert(test_is_file_of_parts(site_file(at, "KFPvK.dtm")));
    assert_status(site_run(at, "verify", "--quick"), 0);
}

Test(parts, recoding_and_repairing_sound_parts_changes_nothing) {
    site at = site_with_parts();
    const char *before = site_listing(at);
    assert_has(assert_status(site_run(at, "generate", "--recode", NINE, EIGHT), 0).err,
               "--recode leaves");
    cr_assert_eq(repair_counting(at, EIGHT), 0);
    cr_assert_str_eq(site_listing(at), before);
}

static void sleep_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL); }

static int hold_lock(site at, const char *name) {
    int lock = open(site_file(at, name), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    cr_assert_eq(flock(lock, LOCK_EX), 0);
    return lock;
}

Test(parts, after_a_kill_the_same_command_goes_on_to_the_same_bytes) {
    site at = site_with_parts();
    const char *clean = site_listing(at);
    const char *const *argv = SITE_ARGV(at, "generate", "--from", FEN);
    const char *const signs[] = {EIGHT ".lock", EIGHT ".dtm"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        lose_largest(at);
        int lock = hold_lock(at, NINE ".lock");
        running program = run_start(NULL, argv);
        while (access(site_file(at, signs[i]), F_OK) != 0 &&
               access(site_file(at, EIGHT ".dtm"), F_OK) != 0)
            sleep_briefly();
        cr_assert_eq(kill(program.pid, SIGKILL), 0);
        assert_status(run_finish(program), 128 + SIGKILL);
        close(lock);
        cr_assert_neq(site_run(at, "verify", "--quick").status, 1);
        assert_status(run_program(NULL, argv), 0);
        cr_assert_str_eq(site_listing(at), clean);
    }
}

Test(parts, what_a_dead_run_left_beside_finished_parts_is_cleared) {
    site at = site_with_parts();
    const char *clean = site_listing(at);
    shell(at, "cd \"$2\"; touch " EIGHT ".lock " EIGHT ".dtm.part");
    assert_status(site_run(at, "generate", "--from", FEN), 0);
    cr_assert_str_eq(site_listing(at), clean);
}

Test(parts, two_runs_that_want_the_same_parts_make_each_once) {
    site at = site_with_parts();
    const char *clean = site_listing(at);
    lose_largest(at);
    running runs[] = {run_start(NULL, SITE_ARGV(at, "generate", "--from", FEN)),
                      run_start(NULL, SITE_ARGV(at, "generate", "--from", FEN))};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_status(run_finish(runs[i]), 0);
    cr_assert_str_eq(site_listing(at), clean);
}

Test(parts, a_write_that_finds_no_room_loses_nothing) {
    site at = site_with_parts();
    const char *sound = parts_there(at);
    lose_largest(at);
    const char *last = "PP1PPPP1/8/8/8/8/8/2k5/K1F5 w";
    assert_status(site_run(at, "generate", "--from", last), 0);
    const char *limit = test_format("--fsize=%zu", size_of(at, EIGHT ".wdl") + 20);
    /* The limit is not to bind the messages. */
    const char *script = "prlimit \"$2\" \"$0\" generate --dir \"$1\" --from \"$3\" 2>&1 | cat";
    run_result run = run_program(
        NULL, (const char *[]){"sh", "-c", script, TEST_SITB, at.dir, limit, FEN, NULL});
    assert_has(run.out, "File too large");
    assert_has(assert_status(site_run(at, "verify", "--from", last), 0).out, "in 1 of its parts");
    assert_status(site_run(at, "generate", "--from", FEN), 0);
    cr_assert_str_eq(parts_there(at), sound);
}

Test(parts, a_full_disk_loses_nothing) {
    site at = site_with_parts();
    const char *mount = "mount -t tmpfs -o size=16m none \"$2\"";
    const char *argv[] = {"unshare", "-rm",     "sh",       "-c", mount, TEST_SITB,
                          at.dir,    at.folder, MADE_PARTS, FEN,  NULL};
    if (run_program(NULL, argv).status != 0)
        cr_skip_test("this system lets no user mount a tmpfs");
    argv[4] = test_format("set -e; %s; cp \"$3\"/classic/*.wdl \"$3\"/classic/*.dtm \"$2\"\n"
                          "rm \"$2\"/" NINE ".*; cat /dev/zero >\"$2/filler\" || true\n"
                          "\"$0\" generate --overcommit --dir \"$1\" --from \"$4\" || echo $?\n"
                          "rm \"$2/filler\"; \"$0\" verify --quick --dir \"$1\" >&2\n"
                          "\"$0\" generate --dir \"$1\" --from \"$4\"\n"
                          "cmp \"$2\"/" NINE ".dtm \"$3\"/classic/" NINE ".dtm\n",
                          mount);
    run_result run = assert_status(run_program(NULL, argv), 0);
    cr_assert_str_eq(run.out, "1\n");
    assert_has(run.err, NINE ".wdl: No space");
}
