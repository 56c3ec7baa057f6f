pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)

file(GLOB web_files CONFIGURE_DEPENDS serve/page/*.css serve/page/*.html serve/page/*.js serve/page/*.svg)
add_custom_command(OUTPUT web_files.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=web_files.c "-DFILES=${web_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/serve/embed.cmake
  DEPENDS serve/embed.cmake ${web_files} VERBATIM
)

# What the subcommands share. The tests link it too.
file(GLOB shared_sources CONFIGURE_DEPENDS answer/*.c audit/*.c cli/*.c pgn/*.c review/*.c uci/*.c)
add_library(sit_tools STATIC ${shared_sources} web_files.c)
target_link_libraries(sit_tools PUBLIC sit_gen sitb_static PkgConfig::JANSSON PkgConfig::INIH m)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS bench/*.c cli/commands/*.c serve/*.c)
add_executable(sitb ${command_sources})
target_compile_definitions(sitb PRIVATE SITB_COMMAND_VERSION="${PROJECT_VERSION}")
target_link_libraries(sitb PRIVATE sit_objects sit_tools PkgConfig::MICROHTTPD ${CMAKE_DL_LIBS})
set_target_properties(sitb PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE ${use_lto})

add_executable(example_engine example/engine.c)
target_link_libraries(example_engine PRIVATE sitb_static)
