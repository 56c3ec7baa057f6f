pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle>=3.4)

# Writes the source behind FOLDER/NAME.h, which holds the files. Further arguments go to the script.
function(embed folder name files)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${script} ${files} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DOUTPUT=${name}.c -DHEADER=tools/${folder}/${name}.h
                             "-DFILES=${files}" ${ARGN} -P ${script})
endfunction()
file(GLOB web_files CONFIGURE_DEPENDS serve/page/*.css serve/page/*.html serve/page/*.js serve/page/*.svg)
embed(serve web_files "${web_files}" -DLIST=web_files)
embed(audit style ${CMAKE_CURRENT_SOURCE_DIR}/audit/audit.css)

# What the subcommands share. The tests link it too.
file(GLOB shared_sources CONFIGURE_DEPENDS answer/*.c audit/*.c bench/*.c cli/*.c find/*.c generate/*.c pgn/*.c review/*.c text/*.c uci/*.c)
add_library(sit_tools STATIC ${shared_sources} style.c web_files.c)
target_link_libraries(sit_tools PUBLIC sit_gen sitb_static PkgConfig::ICU PkgConfig::INIH
                      PkgConfig::JANSSON m)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/commands/*.c publish/*.c serve/*.c verify/*.c)
add_executable(sitb ${command_sources})
target_compile_definitions(sitb PRIVATE SITB_COMMAND_VERSION="${PROJECT_VERSION}")
target_link_libraries(sitb PRIVATE sit_objects sit_tools PkgConfig::MICROHTTPD PkgConfig::NETTLE)
set_target_properties(sitb PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE ${use_lto})

# The benchmark beside Syzygy and Fathom, which is not installed. It probes as the command does.
file(GLOB compare_sources CONFIGURE_DEPENDS bench/compare/*.c)
list(FILTER compare_sources EXCLUDE REGEX "/main\\.c$")
add_library(sit_compare STATIC ${compare_sources})
target_compile_definitions(sit_compare PRIVATE COMPARE_SITB="$<TARGET_FILE:sitb>")
target_link_libraries(sit_compare PUBLIC sit_tools ${CMAKE_DL_LIBS})
add_executable(sitb-compare bench/compare/main.c)
target_link_libraries(sitb-compare PRIVATE sit_objects sit_compare)
add_dependencies(sitb-compare sitb)
set_target_properties(sitb-compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE ${use_lto})

add_executable(example_engine example/engine.c)
target_link_libraries(example_engine PRIVATE sitb_static)
