# Only the code that reads input is traced, so that the solver keeps its speed in this build.
target_compile_options(sitb_static PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(sit_tools PRIVATE -fsanitize=fuzzer-no-link)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_executable(fuzz_table_seeds table_seeds.c)
target_link_libraries(fuzz_table_seeds PRIVATE sit_test_anatomy)
add_custom_target(fuzzers DEPENDS fuzz_table_seeds sitb)

foreach(name fen moves names parts pgn rule_file table uci)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE sit_tools)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
target_sources(fuzz_parts PRIVATE ../support/reseal.c)
