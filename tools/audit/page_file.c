#include "tools/audit/page_file.h"

#include "tables/os/disk.h"
#include "tools/audit/html.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char path[PATH_MAX]; /* behind any symbolic link */
    bool is_stream;      /* a pipe or a device, which cannot be replaced */
    mode_t mode;
} target;

static sit_status cannot_write(const char *path, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

/* On failure `errno` has the cause. */
static bool find_target(const char *path, target *found) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        *found = (target){.mode = 0666 & ~mask};
        snprintf(found->path, sizeof found->path, "%s", path);
        return errno == ENOENT && *path;
    }
    *found = (target){.is_stream = !S_ISREG(facts.st_mode), .mode = facts.st_mode & 0777};
    errno = EISDIR;
    return !S_ISDIR(facts.st_mode) && access(path, W_OK) == 0 &&
           (found->is_stream || realpath(path, found->path));
}

sit_status audit_page_check(const char *path, sit_error *error) {
    target to;
    bool can = find_target(path, &to) && (to.is_stream || access(dirname(to.path), W_OK) == 0);
    return can ? SIT_OK : cannot_write(path, error);
}

/* Closes the stream, which may be NULL for a failure to open it. With a `draft`, it gives that file
 * its final name. */
static bool write_page(FILE *stream, const char *draft, const target *to, const json_t *report,
                       const char *board) {
    if (!stream)
        return false;
    audit_write_html(stream, report, board);
    bool written = fflush(stream) == 0 && !ferror(stream) &&
                   (!draft || sit_disk_publish(fileno(stream), draft, to->path));
    int cause = errno;
    fclose(stream);
    errno = cause;
    return written;
}

sit_status audit_page_publish(const char *path, const json_t *report, const char *board,
                              sit_error *error) {
    target to;
    if (!find_target(path, &to))
        return cannot_write(path, error);
    if (to.is_stream)
        return write_page(fopen(path, "we"), NULL, &to, report, board) ? SIT_OK
                                                                       : cannot_write(path, error);
    char draft[sizeof to.path + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", to.path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return cannot_write(path, error);
    /* Some file systems have no modes, and the page is as good without. */
    fchmod(file, to.mode);
    FILE *stream = fdopen(file, "w");
    if (write_page(stream, draft, &to, report, board))
        return SIT_OK;
    sit_status status = cannot_write(path, error);
    if (!stream)
        close(file);
    unlink(draft);
    return status;
}
