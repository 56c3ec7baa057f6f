foreach(part api faults page rule_sets)
  add_test(NAME serve_${part} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${part}.test.js)
  set_tests_properties(serve_${part} PROPERTIES FIXTURES_REQUIRED "tables;npm" TIMEOUT 600
                       ENVIRONMENT SITB_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
