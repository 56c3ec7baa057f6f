add_test(NAME serve COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/api.test.js)
add_test(NAME page COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/page.test.js)
set_tests_properties(serve page PROPERTIES FIXTURES_REQUIRED "tables;npm" TIMEOUT 600
                     ENVIRONMENT SITB_BUILD_DIR=${PROJECT_BINARY_DIR})
