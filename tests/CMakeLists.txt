pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

add_library(sit_test_support STATIC
  support/files.c
  support/parts.c
  support/positions.c
  support/reseal.c
  support/run.c
  support/scene.c
  support/tsv.c
)
target_link_libraries(sit_test_support PUBLIC sit_tools PkgConfig::CRITERION)
target_compile_definitions(sit_test_support PUBLIC
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  TEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
)

# The tables of three and four men under each built-in rule set, made once for all the suites.
add_test(NAME tables COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/make-tables.sh
         $<TARGET_FILE:sitb> ${PROJECT_BINARY_DIR}/test-tables)
set_tests_properties(tables PROPERTIES FIXTURES_SETUP tables RUN_SERIAL ON TIMEOUT 1800)

add_test(NAME npm COMMAND ${PROJECT_SOURCE_DIR}/tools/setup/install-npm-packages.sh)
set_tests_properties(npm PROPERTIES FIXTURES_SETUP npm)

# sit_add_test(NAME [TABLES] [SLOW] SOURCES file... [LIBRARIES library...])
# Builds the Criterion suite tests/test_NAME. TABLES says that it reads test_tables_dir(), and SLOW
# gives it the label that the ordinary run leaves out.
function(sit_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "TABLES;SLOW" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${suite_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${suite_LIBRARIES} sit_test_support)
  set_target_properties(test_${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name})
  if(suite_TABLES)
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED tables)
  endif()
  if(suite_SLOW)
    set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 14400)
  endif()
endfunction()

# These mirror the source folders.
add_subdirectory(core)
add_subdirectory(tables)
add_subdirectory(probe)
add_subdirectory(gen)
add_subdirectory(tools)

# These test the whole product.
add_subdirectory(crosscheck)
add_subdirectory(fixtures)
add_subdirectory(install)
add_subdirectory(referee)
add_subdirectory(robust)
if(SITB_FUZZ)
  add_subdirectory(fuzz)
endif()
