/* Checks tables/os/windows.c in an empty directory on a drive. Wine takes longer paths than Windows
 * does, so the two calls that take a path are held to Microsoft's rules first. */
#include "tables/os/os.h"

#include <stdio.h>

#ifdef _WIN32
#include <windows.h>

#include <string.h>
#include <wchar.h>

static wchar_t last_path[8192];

/* "Maximum Path Length Limitation": a long path needs the prefix, after which nothing is resolved.
 */
static bool is_allowed(const wchar_t *path) {
    wcscpy(last_path, path);
    bool allowed = wcsncmp(path, L"\\\\?\\", 4) != 0
                       ? wcslen(path) < MAX_PATH
                       : !wcschr(path, L'/') && !wcsstr(path, L"\\.") && !wcsstr(path + 3, L"\\\\");
    SetLastError(ERROR_PATH_NOT_FOUND);
    /* No share is really asked. */
    return allowed && !wcsstr(path, L"share");
}

#define CreateFileW(path, ...)                                                                     \
    (is_allowed(path) ? CreateFileW(path, __VA_ARGS__) : INVALID_HANDLE_VALUE)
#define FindFirstFileW(path, entry)                                                                \
    (is_allowed(path) ? FindFirstFileW(path, entry) : INVALID_HANDLE_VALUE)
#include "tables/os/windows.c"
#undef CreateFileW

static int faults;

static void expect(bool holds, const char *what) {
    if (!holds)
        printf("fails: %.60s\n", what);
    faults += !holds;
}

static void write_letter(const wchar_t *path, char letter) {
    HANDLE file = CreateFileW(path, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    DWORD written = 0;
    expect(WriteFile(file, &letter, 1, &written, NULL) && CloseHandle(file), "writing");
}

static bool holds_letter(sit_os_file file, char expected) {
    char letter = 0;
    return sit_os_read(file, 0, &letter, 1, NULL) == SIT_OK && letter == expected;
}

static bool opens_with_letter(const char *path, char expected) {
    sit_os_file file = SIT_NO_FILE;
    sit_os_facts facts = {0};
    if (sit_os_open(path, &file, &facts, NULL) != SIT_OK)
        return false;
    bool holds = holds_letter(file, expected);
    sit_os_close(file);
    return holds;
}

static bool note_table(void *found, const char *name) {
    *(bool *)found |= strcmp(name, "table") == 0;
    return true;
}

static void check_long_paths(void) {
    char here[MAX_PATH];
    GetCurrentDirectoryA(sizeof here, here);
    static wchar_t wide[8192];
    static char folders[4096];
    swprintf(wide, 8192, L"\\\\?\\%hs", here);
    /* Wine's own limit is that of Linux, on the whole path there. */
    while (strlen(folders) < 3600) {
        sprintf(folders + strlen(folders), "%0199d/", 0);
        swprintf(wide + wcslen(wide), 256, L"\\%0199d", 0);
        expect(CreateDirectoryW(wide, NULL), "making folders");
    }
    write_letter(wcscat(wide, L"\\table"), 'L');

    const char *const forms[][2] = {{"", "."},         {"", "none/.."}, {"", here},
                                    {"\\\\?\\", here}, {"//./", here},  {"", here + 2}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        static char path[8192];
        int length = sprintf(path, "%s%s/%s", forms[i][0], forms[i][1], folders);
        bool found = false;
        expect(sit_os_list(path, note_table, &found, NULL) == SIT_OK && found, path);
        strcpy(path + length, "table");
        expect(opens_with_letter(path, 'L'), path);
    }
}

static void check_other_paths(void) {
    uint64_t stamp = 0;
    expect(sit_os_stamp("\\\\server\\share/fairy/table", &stamp) == SIT_MISSING &&
               wcscmp(last_path, L"\\\\?\\UNC\\server\\share\\fairy\\table") == 0,
           "a share");
    bool found = false;
    expect(sit_os_list("\\", note_table, &found, NULL) == SIT_OK, "a drive's root");
    expect(sit_os_stamp("\xFF", &stamp) == SIT_SYSTEM, "a path that is not UTF-8");
}

/* In the way that docs/installing.md gives. */
static void check_replacing(void) {
    write_letter(L"table", 'A');
    write_letter(L"new", 'B');
    sit_os_file file = SIT_NO_FILE;
    sit_os_facts facts = {0};
    uint64_t stamp = 0;
    expect(sit_os_open("table", &file, &facts, NULL) == SIT_OK, "opening");
    expect(MoveFileW(L"table", L"old") && MoveFileW(L"new", L"table"), "renaming an open table");
    expect(sit_os_stamp("table", &stamp) == SIT_OK && stamp != facts.stamp, "a new stamp");
    expect(holds_letter(file, 'A') && opens_with_letter("table", 'B'), "reading both");
    sit_os_close(file);
}

int main(void) {
    check_long_paths();
    check_other_paths();
    check_replacing();
    printf("%d wrong\n", faults);
    return faults != 0;
}
#endif
