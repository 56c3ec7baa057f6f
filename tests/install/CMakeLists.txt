# Users' programs are not built with sanitizers, and so cannot link a library that is.
if(NOT SITB_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_SOURCE_DIR}
           ${PROJECT_BINARY_DIR})
endif()
