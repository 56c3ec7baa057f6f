file(GLOB sources CONFIGURE_DEPENDS *.c)
sit_library_sources(${sources})
set_property(SOURCE api_status.c DIRECTORY ${PROJECT_SOURCE_DIR}
             PROPERTY COMPILE_DEFINITIONS SIT_VERSION="${PROJECT_VERSION}")
