pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

file(GLOB web_files CONFIGURE_DEPENDS web/*.css web/*.html web/*.js web/*.svg)
add_custom_command(OUTPUT web_files.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=web_files.c "-DFILES=${web_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${web_files} VERBATIM
)

# What the subcommands share. The tests link it too.
add_library(sit_tools STATIC
  answer_json.c
  answer_text.c
  audit_words.c
  ending_stats.c
  forecast.c
  game_text.c
  generation.c
  machine.c
  options.c
  position_report.c
  progress.c
  repair.c
  report.c
  rule_file.c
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
  audit.c
  audit_against.c
  audit_examples.c
  audit_figures.c
  audit_findings.c
  audit_html.c
  audit_report.c
  audit_text.c
  bench.c
  bench/bandwidth.c
  bench/ending.c
  bench/probes.c
  bench/sample.c
  bench/scratch.c
  bench/stages.c
  bench/text.c
  bench/work.c
  compare.c
  compare/fathom.c
  compare/figures.c
  compare/generators.c
  compare/probers.c
  generate.c
  main.c
  plan.c
  probe.c
  rules.c
  serve.c
  serve_request.c
  serve_routes.c
  serve_rules.c
  serve_view.c
  stats.c
  verify.c
  verify_files.c
  uci.c
)
target_compile_definitions(sitb PRIVATE SITB_COMMAND_VERSION="${PROJECT_VERSION}")
target_link_libraries(sitb PRIVATE sit_objects sit_tools PkgConfig::MICROHTTPD ${CMAKE_DL_LIBS})
set_target_properties(sitb PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INTERPROCEDURAL_OPTIMIZATION_RELEASE ${use_lto})

add_executable(example_engine example_engine.c)
target_link_libraries(example_engine PRIVATE sitb_static)
