# A browser is dear, so the page's other parts are left to .ci/run.
set(page_arguments board keeping clocks)
foreach(suite api batch faults page random record rule_sets)
  add_test(NAME serve_${suite}
           COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.js ${${suite}_arguments})
  set_tests_properties(serve_${suite} PROPERTIES FIXTURES_REQUIRED "tables;npm" TIMEOUT 600
                       ENVIRONMENT SITB_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
