#include "tests/support/scene.h"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static scene shared(void) { return (scene){test_tables_dir(), "classic"}; }

static int files_in(const char *dir) {
    DIR *listing = opendir(dir);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

/* A limit on the size of files stands in for a disk that fills up. */
Test(page, a_write_that_fails_anywhere_leaves_the_earlier_page) {
    const char *dir = test_temp_dir();
    const char *path = test_format("%s/audit.html", dir);
    expect_status(scene_run(shared(), "audit", "--html", path, "KRvK"), 0);
    size_t size = 0;
    test_read_file(path, &size);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    const size_t cuts[] = {1000, 4096, size / 2, size - 1};
    for (int earlier = 0; earlier < 2; earlier++)
        for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
            unlink(path);
            if (earlier)
                test_write_file(path, "earlier", 7);
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){cuts[i], usual.rlim_max});
            run_result run = scene_run(shared(), "audit", "--html", path, "KRvK");
            setrlimit(RLIMIT_FSIZE, &usual);
            expect_status(run, 1);
            expect_text(run.err, "File too large");
            cr_expect_eq(files_in(dir), earlier);
            if (earlier)
                cr_expect_str_eq(test_read_file(path, NULL), "earlier");
        }
}

Test(page, keeps_a_link_and_the_mode_of_what_it_replaces) {
    const char *dir = test_temp_dir();
    const char *file = test_format("%s/file", dir);
    const char *link = test_format("%s/link", dir);
    test_write_file(file, "", 0);
    cr_assert(chmod(file, 0640) == 0 && symlink(file, link) == 0);
    expect_status(scene_run(shared(), "audit", "--html", link, "KRvK"), 0);
    struct stat facts;
    cr_expect(lstat(link, &facts) == 0 && S_ISLNK(facts.st_mode));
    cr_expect(stat(file, &facts) == 0 && (facts.st_mode & 0777) == 0640);
    expect_text(test_read_file(file, NULL), "</html>");
    expect_status(scene_run(shared(), "audit", "--html", dir, "KRvK"), 1);
}

Test(page, every_example_links_to_the_board) {
    const char *page =
        scene_run(shared(), "audit", "--html", "-", "--board", "https://x.example/a'b/", "KSFvK")
            .out;
    int figures = 0;
    for (const char *at = page; (at = strstr(at, "<figure>")); at++, figures++) {
        const char *link = strstr(at, "<a href='https://x.example/a&#39;b/?fen=");
        cr_expect(link && link < strstr(at, "</figure>"));
    }
    cr_expect_eq(figures, 4);
    expect_text(page, "%5B%5D%20w%20-%20-%200%201&amp;rules=classic'>");
    expect_text(scene_run(shared(), "audit", "--html", "-", "KRvK").out,
                "href='http://127.0.0.1:9000/?fen=");
    expect_status(scene_run(shared(), "audit", "--html", "-", "--board", "javascript:1", "KRvK"),
                  2);
}

/* A browser prints nothing that stands inside a closed <details>. */
Test(page, what_is_folded_stands_outside_its_fold) {
    const char *page = scene_run(shared(), "audit", "--html", "-", "KRvK").out;
    expect_text(page, "<summary>");
    for (const char *at = page; (at = strstr(at, "</summary>")); at++)
        cr_expect_eq(strncmp(at, "</summary></details>", 20), 0);
}

/* On a phone the head of a table is hidden, and the style gives each cell its title. */
Test(page, every_column_has_a_title_for_narrow_screens) {
    const char *page = scene_run(shared(), "audit", "--html", "-", "KNFvK", "KSvK", "KSPvK").out;
    int tables = 0;
    for (const char *at = page; (at = strstr(at, "<table")); at++, tables++) {
        const char *head = strstr(at, "<th>");
        for (int column = 2; (head = strstr(head + 1, "<th>")) && head < strstr(at, "<tbody>");
             column++) {
            const char *title = strstr(
                at, test_format("--title%d:'%.*s'", column, (int)strcspn(head + 4, "<"), head + 4));
            cr_expect(title && title < head);
            expect_text(page, test_format("var(--title%d)", column));
        }
    }
    cr_expect_eq(tables, 6);
}
