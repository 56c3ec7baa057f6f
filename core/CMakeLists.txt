file(GLOB sources CONFIGURE_DEPENDS *.c)
sit_library_sources(${sources})
