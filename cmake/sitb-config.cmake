# sitb::sitb is the shared library. sitb::static is offered too where the development files of its
# dependencies are installed.
include("${CMAKE_CURRENT_LIST_DIR}/sitb-shared.cmake")

find_package(Threads QUIET)
find_package(PkgConfig QUIET)
if(Threads_FOUND AND PKG_CONFIG_FOUND)
  pkg_check_modules(ZSTD QUIET IMPORTED_TARGET libzstd)
  pkg_check_modules(XXHASH QUIET IMPORTED_TARGET libxxhash)
  if(ZSTD_FOUND AND XXHASH_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/sitb-static.cmake")
  endif()
endif()
