sit_library_sources(paths.c)
