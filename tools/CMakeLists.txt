pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

file(GLOB web_files CONFIGURE_DEPENDS serve/page/*.css serve/page/*.html serve/page/*.js serve/page/*.svg)
add_custom_command(OUTPUT web_files.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=web_files.c "-DFILES=${web_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/serve/embed.cmake
  DEPENDS serve/embed.cmake ${web_files} VERBATIM
)

# What the subcommands share. The tests link it too.
add_library(sit_tools STATIC
  ../gen/jobs/forecast.c
  ../gen/jobs/repair.c
  answer/game_text.c
  answer/json.c
  answer/position_report.c
  answer/text.c
  audit/words.c
  cli/generation.c
  cli/options.c
  cli/progress.c
  cli/report.c
  cli/rule_file.c
  uci/engine.c
  uci/go.c
  uci/position.c
  uci/pump.c
  uci/queue.c
  uci/reply.c
  uci/session.c
  web_files.c
)
target_link_libraries(sit_tools PUBLIC sit_gen sitb_static PkgConfig::JANSSON PkgConfig::INIH m)

add_executable(sitb
  audit/against.c
  audit/examples.c
  audit/findings.c
  audit/html.c
  audit/pictures.c
  audit/report.c
  audit/text.c
  bench/bandwidth.c
  bench/compare/fathom.c
  bench/compare/figures.c
  bench/compare/generators.c
  bench/compare/probers.c
  bench/ending.c
  bench/probes.c
  bench/sample.c
  bench/scratch.c
  bench/stages.c
  bench/text.c
  bench/work.c
  cli/commands/audit.c
  cli/commands/bench.c
  cli/commands/compare.c
  cli/commands/generate.c
  cli/commands/main.c
  cli/commands/plan.c
  cli/commands/probe.c
  cli/commands/rules.c
  cli/commands/serve.c
  cli/commands/stats.c
  cli/commands/uci.c
  cli/commands/verify.c
  cli/commands/verify_files.c
  serve/request.c
  serve/routes.c
  serve/rule_sets.c
  serve/view.c
)
target_compile_definitions(sitb PRIVATE SITB_COMMAND_VERSION="${PROJECT_VERSION}")
target_link_libraries(sitb PRIVATE sit_objects sit_tools PkgConfig::MICROHTTPD ${CMAKE_DL_LIBS})
set_target_properties(sitb PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE ${use_lto})

add_executable(example_engine example/engine.c)
target_link_libraries(example_engine PRIVATE sitb_static)
