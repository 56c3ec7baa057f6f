# sit_library_sources() names the sources of this folder.
