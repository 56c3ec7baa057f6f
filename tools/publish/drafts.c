#include "tools/publish/drafts.h"

#include "tables/file/writer.h"
#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static sit_status cannot_write_draft(const publish_draft *draft, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", draft->final_path, strerror(errno));
}

/* The lock's last holder may have renamed or removed the file. */
static bool is_still_draft(const publish_draft *draft, int file) {
    struct stat held;
    struct stat named;
    return fstat(file, &held) == 0 && stat(draft->path, &named) == 0 && held.st_ino == named.st_ino;
}

static sit_status open_draft(publish_draft *draft, sit_error *error) {
    for (;;) {
        int file = sit_disk_open(draft->path, O_WRONLY | O_CREAT | O_NOFOLLOW, 0666);
        if (file < 0)
            return cannot_write_draft(draft, error);
        bool locked = TEMP_FAILURE_RETRY(flock(file, LOCK_EX)) == 0;
        if (locked && !is_still_draft(draft, file)) {
            close(file);
            continue;
        }
        if (locked && ftruncate(file, 0) == 0 && (draft->stream = fdopen(file, "w")))
            return SIT_OK;
        sit_status status = locked ? cannot_write_draft(draft, error)
                                   : sit_fail(error, SIT_SYSTEM, "cannot lock %s: %s", draft->path,
                                              strerror(errno));
        close(file);
        return status;
    }
}

sit_status publish_drafts_begin(publish_drafts *drafts, const publish_folder *folder,
                                sit_error *error) {
    drafts->index.stream = drafts->sums.stream = NULL;
    publish_path(folder, PUBLISH_INDEX, drafts->index.final_path);
    publish_path(folder, PUBLISH_INDEX SIT_UNFINISHED_SUFFIX, drafts->index.path);
    publish_path(folder, PUBLISH_SUMS, drafts->sums.final_path);
    publish_path(folder, PUBLISH_SUMS SIT_UNFINISHED_SUFFIX, drafts->sums.path);
    sit_status status = open_draft(&drafts->index, error);
    if (status == SIT_OK)
        status = open_draft(&drafts->sums, error);
    if (status != SIT_OK)
        return status;
    /* Cutting the draft to nothing has just set its time. */
    struct stat facts;
    if (fstat(fileno(drafts->index.stream), &facts) != 0)
        return cannot_write_draft(&drafts->index, error);
    drafts->began = facts.st_mtim;
    return SIT_OK;
}

static bool reaches_disk(const publish_draft *draft) {
    return fflush(draft->stream) == 0 && !ferror(draft->stream) &&
           fsync(fileno(draft->stream)) == 0;
}

static bool takes_name(const publish_draft *draft) {
    return sit_disk_publish(fileno(draft->stream), draft->path, draft->final_path);
}

sit_status publish_drafts_commit(publish_drafts *drafts, const publish_list *list,
                                 const sit_rules *rules, sit_error *error) {
    if (!publish_write_index(list, rules, drafts->index.stream))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, drafts->began};
    if (!reaches_disk(&drafts->index) || futimens(fileno(drafts->index.stream), times) != 0)
        return cannot_write_draft(&drafts->index, error);
    publish_write_sums(list, drafts->sums.stream);
    if (!reaches_disk(&drafts->sums) || !takes_name(&drafts->sums))
        return cannot_write_draft(&drafts->sums, error);
    return takes_name(&drafts->index) ? SIT_OK : cannot_write_draft(&drafts->index, error);
}

static void end_draft(publish_draft *draft) {
    if (!draft->stream)
        return;
    if (is_still_draft(draft, fileno(draft->stream)))
        unlink(draft->path);
    fclose(draft->stream);
}

void publish_drafts_end(publish_drafts *drafts) {
    end_draft(&drafts->sums);
    end_draft(&drafts->index);
}
