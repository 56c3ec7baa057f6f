#include "tools/cli/directories.h"

#include "tables/file/survey.h"
#include "tools/cli/rule_file.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The place that the XDG Base Directory Specification gives, as a path list of one directory. */
static int write_data_directory(char path_list[SIT_PATH_BYTES]) {
    const char *base = getenv("XDG_DATA_HOME");
    const char *tail = "/sitb";
    if (!base || *base != '/') {
        base = getenv("HOME");
        tail = "/.local/share/sitb";
    }
    if (!base || !*base) {
        const struct passwd *user = getpwuid(getuid());
        base = user ? user->pw_dir : "";
    }
    bool whole = *base == '/' && strchr(base, ':');
    return snprintf(path_list, SIT_PATH_BYTES, "%s%s%s", whole ? SIT_WHOLE_DIR_PREFIX : "",
                    base + whole, *base ? tail : "");
}

static bool is_absent(const char *path, size_t length) {
    char start[SIT_PATH_BYTES];
    snprintf(start, sizeof start, "%.*s", (int)length, path);
    struct stat found;
    return stat(start, &found) != 0 && errno == ENOENT;
}

/* Whether a ';' is meant to part two directories. It is not if a folder has that name, nor in a
 * name of several words, unless one of the pieces is there. */
static bool is_semicolon_list(const char *dir) {
    const char *last = strrchr(dir, ';');
    if (!last || !is_absent(dir, (size_t)(last - dir) + strcspn(last, "/")))
        return false;
    return !strchr(dir, ' ') || !is_absent(dir, strcspn(dir, ";")) ||
           !is_absent(last + 1, strlen(last + 1));
}

/* What is written as on Windows would be taken for a folder that is yet to be made. */
static sit_status check_separators(const char *path_list, sit_error *error) {
    for (char dir[SIT_PATH_BYTES]; sit_next_dir(&path_list, dir);) {
        if (is_semicolon_list(dir))
            return sit_fail(error, SIT_BAD_INPUT,
                            "the separator between directories is ':', not ';', and there is no "
                            "folder named %s",
                            dir);
        if (!dir[1] && strncmp(path_list, ":\\", 2) == 0 && is_absent(dir, 1))
            return sit_fail(error, SIT_BAD_INPUT,
                            "%s:\\ starts a Windows path, but here the separator between "
                            "directories is ':'; under WSL, drive C is /mnt/c",
                            dir);
    }
    return SIT_OK;
}

sit_status cli_find_directories(const char *given, cli_arguments *arguments, sit_error *error) {
    const char *chosen = given ? given : getenv("SITB_PATH");
    arguments->dir_given = given != NULL;
    arguments->is_data_directory = !given && !(chosen && *chosen);
    int length = arguments->is_data_directory ? write_data_directory(arguments->path_list)
                                              : snprintf(arguments->path_list, SIT_PATH_BYTES, "%s",
                                                         chosen + strspn(chosen, ":"));
    if (length >= SIT_PATH_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "the table directory's path is too long");
    const char *rest = arguments->path_list;
    if (!sit_next_dir(&rest, arguments->dir))
        return sit_fail(error, SIT_BAD_INPUT, "name a directory with --dir or $SITB_PATH");
    return arguments->is_data_directory ? SIT_OK : check_separators(arguments->path_list, error);
}

/* That specification wants what is missing of it made private, and the rest left as it is. */
sit_status cli_make_data_directory(const cli_arguments *arguments, sit_error *error) {
    const char *dir = arguments->dir;
    for (size_t length = 0; arguments->is_data_directory && dir[length];) {
        length += 1 + strcspn(dir + length + 1, "/");
        char path[SIT_PATH_BYTES];
        snprintf(path, sizeof path, "%.*s", (int)length, dir);
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            return sit_fail(error, SIT_SYSTEM, "cannot make %s: %s", path, strerror(errno));
    }
    return SIT_OK;
}

sit_status cli_find_rules(const cli_arguments *arguments, const char *name, sit_rules *rules,
                          sit_error *error) {
    struct stat file;
    if (!sit_rules_builtin(name) && (stat(name, &file) != 0 || S_ISDIR(file.st_mode))) {
        sit_status status = sit_survey_rules(arguments->path_list, name, rules, error);
        /* The name stands in for the file, in the command that mends a table. */
        if (status == SIT_OK)
            rules->file = name;
        if (status != SIT_MISSING)
            return status;
    }
    return rule_set_load(name, rules, error);
}
