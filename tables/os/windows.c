#include "tables/os/os.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string.h>
#include <wchar.h>
#include <xxhash.h>

/* A path has room for the longest table's, with the working directory before it. */
enum { WIDE_PATH_UNITS = 4096 + 2 * MAX_PATH, WIDE_CAUSE_UNITS = 256, MOST_BYTES_A_UNIT = 3 };

static sit_status fail_with_code(sit_error *cause, sit_status status, DWORD code) {
    wchar_t wide[WIDE_CAUSE_UNITS];
    char text[MOST_BYTES_A_UNIT * WIDE_CAUSE_UNITS];
    DWORD units = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                 code, 0, wide, WIDE_CAUSE_UNITS, NULL);
    while (units && wcschr(L". \r\n", wide[units - 1]))
        units--;
    int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, (int)units, text, sizeof text, NULL, NULL);
    return sit_fail(cause, status, "%.*s (error %lu)", bytes, text, (unsigned long)code);
}

/* Windows stops at MAX_PATH unless a path starts with \\?\. That prefix also turns off the reading
 * of
 * '/', "..", and relative paths, so those are resolved first. Returns `path` and `tail` in that
 * form, somewhere in `room`, or NULL with the cause in GetLastError(). */
static const wchar_t *extended_path(const char *path, const wchar_t *tail,
                                    wchar_t room[WIDE_PATH_UNITS]) {
    static const wchar_t drive_prefix[] = L"\\\\?\\";
    static const wchar_t share_prefix[] = L"\\\\?\\UNC";
    wchar_t given[WIDE_PATH_UNITS];
    size_t tail_units = wcslen(tail);
    int units = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given,
                                    WIDE_PATH_UNITS - (int)tail_units);
    if (!units)
        return NULL;
    wmemcpy(given + units - 1, tail, tail_units + 1);
    /* The user may have written the prefix, and the library joins names with '/'. */
    for (wchar_t *slash = given; (slash = wcschr(slash, L'/')) != NULL;)
        *slash = L'\\';

    wchar_t *full = room + wcslen(share_prefix);
    DWORD most_units = (DWORD)(room + WIDE_PATH_UNITS - full);
    DWORD full_units = GetFullPathNameW(given, most_units, full, NULL);
    if (full_units >= most_units)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (!full_units || full_units >= most_units)
        return NULL;
    if (wcsncmp(full, drive_prefix, 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0)
        return wmemcpy(full, drive_prefix, 4);
    /* \\server\share keeps one of its first two backslashes. */
    bool is_share = full[0] == L'\\';
    const wchar_t *prefix = is_share ? share_prefix : drive_prefix;
    return wmemcpy(full + is_share - wcslen(prefix), prefix, wcslen(prefix));
}

static bool means_absent(DWORD code) {
    return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ||
           code == ERROR_INVALID_NAME || code == ERROR_INVALID_DRIVE || code == ERROR_NOT_READY ||
           code == ERROR_DIRECTORY;
}

sit_status sit_os_open(const char *path, sit_os_file *file, sit_os_facts *facts, sit_error *cause) {
    wchar_t room[WIDE_PATH_UNITS];
    const wchar_t *wide = extended_path(path, L"", room);
    /* The sharing lets an open table be renamed, so that another can take its name. No sharing lets
     * MoveFileEx() put a file over an open one. The last flag lets a folder be opened, to be told
     * for what it is. */
    HANDLE opened = !wide ? INVALID_HANDLE_VALUE
                          : CreateFileW(wide, GENERIC_READ,
                                        FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                        NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (opened == INVALID_HANDLE_VALUE) {
        DWORD code = GetLastError();
        if (code == ERROR_NO_UNICODE_TRANSLATION)
            return sit_fail(cause, SIT_SYSTEM, "the path is not UTF-8");
        if (code == ERROR_ACCESS_DENIED)
            facts->forbidden = true;
        return fail_with_code(cause, means_absent(code) ? SIT_MISSING : SIT_SYSTEM, code);
    }
    BY_HANDLE_FILE_INFORMATION found;
    sit_status status = SIT_OK;
    if (!GetFileInformationByHandle(opened, &found)) {
        status = fail_with_code(cause, SIT_SYSTEM, GetLastError());
    } else if (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        status = sit_fail(cause, SIT_CORRUPT, "not a table file");
    } else {
        *file = (sit_os_file)opened;
        const DWORD parts[] = {found.dwVolumeSerialNumber,
                               found.nFileIndexHigh,
                               found.nFileIndexLow,
                               found.nFileSizeLow,
                               found.ftLastWriteTime.dwHighDateTime,
                               found.ftLastWriteTime.dwLowDateTime};
        facts->bytes = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow;
        facts->stamp = XXH3_64bits(parts, sizeof parts);
        return SIT_OK;
    }
    CloseHandle(opened);
    return status;
}

sit_status sit_os_stamp(const char *path, uint64_t *stamp) {
    sit_os_file file = SIT_NO_FILE;
    sit_os_facts facts = {0, 0, false};
    sit_status status = sit_os_open(path, &file, &facts, NULL);
    if (status == SIT_OK)
        sit_os_close(file);
    *stamp = facts.stamp;
    return status;
}

sit_status sit_os_read(sit_os_file file, uint64_t offset, void *bytes, size_t count,
                       sit_error *cause) {
    for (size_t done = 0; done < count;) {
        OVERLAPPED place;
        memset(&place, 0, sizeof place);
        place.Offset = (DWORD)(offset + done);
        place.OffsetHigh = (DWORD)((offset + done) >> 32);
        DWORD wanted = count - done < MAXLONG ? (DWORD)(count - done) : MAXLONG;
        DWORD got = 0;
        if (!ReadFile((HANDLE)file, (char *)bytes + done, wanted, &got, &place) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return fail_with_code(cause, SIT_SYSTEM, GetLastError());
        if (!got)
            return sit_fail(cause, SIT_CORRUPT, "the file is cut short");
        done += got;
    }
    return SIT_OK;
}

void sit_os_close(sit_os_file file) { CloseHandle((HANDLE)file); }

size_t sit_os_most_files(void) { return (size_t)1 << 24; }

sit_status sit_os_list(const char *path, bool (*visit)(void *context, const char *name),
                       void *context, sit_error *cause) {
    wchar_t room[WIDE_PATH_UNITS];
    bool is_closed = *path && strchr(SIT_NAME_SEPARATORS, path[strlen(path) - 1]);
    const wchar_t *pattern = extended_path(path, is_closed ? L"*" : L"\\*", room);
    WIN32_FIND_DATAW entry;
    HANDLE listing = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE) {
        DWORD code = GetLastError();
        bool no_memory = code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_OUTOFMEMORY;
        return fail_with_code(cause, no_memory ? SIT_NO_MEMORY : SIT_MISSING, code);
    }
    bool more = true;
    do {
        char name[MOST_BYTES_A_UNIT * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL))
            more = visit(context, name);
    } while (more && FindNextFileW(listing, &entry));
    FindClose(listing);
    return SIT_OK;
}

void *sit_os_reserve(size_t bytes, size_t busy_bytes) {
    (void)busy_bytes;
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void sit_os_release(void *memory, size_t bytes) {
    (void)bytes;
    VirtualFree(memory, 0, MEM_RELEASE);
}

uint32_t sit_os_process(void) { return GetCurrentProcessId(); }

void sit_os_pause(void) { SwitchToThread(); }
#endif
