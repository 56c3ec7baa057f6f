"""Describes sitb._native to cffi. setup.py has copied the sources before it runs this."""
import pathlib
import re

import cffi  # type: ignore[import]

SOURCE = pathlib.Path("build-source")
VERSION = re.findall(r"project\(sitb VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0]

builder = cffi.FFI()
builder.cdef(
    """
    typedef int... sitb_status;
    typedef struct sitb_set sitb_set;
    typedef struct { char message[1024]; ...; } sitb_error;
    const char *sitb_version(void);
    const char *sitb_status_name(sitb_status status);
    void sitb_close(sitb_set *set);
    const char *sitb_rules_name(const sitb_set *set);
    int sitb_most_men(const sitb_set *set);
    sitb_status sitb_look_again(sitb_set *set, sitb_error *error);
    void free(void *memory);
    """
)
builder.cdef(re.sub(r"(?m)^#.*", "", (SOURCE / "tools/binding/binding.h").read_text("utf-8")))
builder.set_source(
    "sitb._native",
    '#include "tools/binding/binding.h"',
    sources=sorted(map(str, SOURCE.rglob("*.c"))),
    depends=sorted(map(str, SOURCE.rglob("*.h"))),
    include_dirs=[str(SOURCE)],
    libraries=["zstd", "xxhash"],
    define_macros=[
        ("_GNU_SOURCE", "1"),
        ("_FILE_OFFSET_BITS", "64"),
        ("SIT_VERSION", f'"{VERSION}"'),
    ],
    extra_compile_args=["-std=c11", "-g0", "-fvisibility=hidden"],
)
