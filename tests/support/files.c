#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct kept {
    struct kept *next;
    void *block;
    bool is_directory;
} kept;

static kept *everything_kept;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

__attribute__((destructor)) static void release_everything(void) {
    while (everything_kept) {
        kept *item = everything_kept;
        everything_kept = item->next;
        if (item->is_directory)
            nftw(item->block, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
        free(item->block);
        free(item);
    }
}

void *test_keep(void *block) {
    kept *item = malloc(sizeof *item);
    if (!item || !block)
        abort();
    *item = (kept){.next = everything_kept, .block = block};
    everything_kept = item;
    return block;
}

char *test_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return test_keep(length < 0 ? NULL : text);
}

const char *test_temp_dir(void) {
    const char *parent = getenv("TMPDIR");
    char *path = test_format("%s/sitb-test-XXXXXX", parent && *parent ? parent : "/tmp");
    cr_assert_not_null(mkdtemp(path), "cannot make %s", path);
    everything_kept->is_directory = true;
    return path;
}

char *test_read_file(const char *path, size_t *size) {
    struct stat info = {0};
    FILE *file = fopen(path, "rb");
    cr_assert(file && fstat(fileno(file), &info) == 0, "cannot open %s", path);
    char *bytes = test_keep(calloc((size_t)info.st_size + 1, 1));
    size_t length = fread(bytes, 1, (size_t)info.st_size, file);
    fclose(file);
    cr_assert_eq(length, (size_t)info.st_size, "cannot read %s", path);
    if (size)
        *size = length;
    return bytes;
}

void test_write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot create %s", path);
    size_t written = fwrite(bytes, 1, size, file);
    cr_assert(fclose(file) == 0 && written == size, "cannot write %s", path);
}

const char *test_tables_dir(void) {
    const char *dir = getenv("SITB_TEST_TABLES");
    return dir && *dir ? dir : TEST_BUILD_DIR "/test-tables";
}
