/* Files are read at an offset and never mapped, so one that is cut short while open gives an error
 * and not a signal. */
#include "tables/file/opened.h"

sit_status sit_fail_table(const sit_table *table, const char *how, sit_error *error) {
    return sit_fail_damaged(error, SIT_CORRUPT, table->path, &table->label, "%s", how);
}

sit_status sit_fail_reading(const sit_table *table, const sit_error *cause, sit_error *error) {
    if (cause->status == SIT_CORRUPT)
        return sit_fail_table(table, cause->message, error);
    return sit_fail(error, cause->status, "cannot read %s: %s", table->path, cause->message);
}

sit_status sit_table_read_at(const sit_table *table, uint64_t offset, uint8_t *bytes, size_t count,
                             sit_error *error) {
    sit_os_file file = table->file;
    sit_os_facts facts = {table->bytes, table->stamp, false};
    sit_error cause;
    sit_status status =
        file != SIT_NO_FILE ? SIT_OK : sit_os_open(table->path, &file, &facts, &cause);
    if (status == SIT_OK && facts.stamp != table->stamp)
        status = sit_fail(&cause, SIT_MISSING, "it has been replaced");
    if (status == SIT_OK)
        status = sit_os_read(file, offset, bytes, count, &cause);
    if (file != table->file)
        sit_os_close(file);
    return status == SIT_OK ? SIT_OK : sit_fail_reading(table, &cause, error);
}
