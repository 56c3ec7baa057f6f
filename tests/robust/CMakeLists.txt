add_library(sit_test_anatomy STATIC anatomy.c)
target_link_libraries(sit_test_anatomy PUBLIC sitb_static)
add_library(sit_test_sites STATIC harm.c site.c)
target_link_libraries(sit_test_sites PUBLIC sit_test_anatomy sit_test_sets)

sit_add_test(damage TABLES SOURCES damage.c forged.c remedies.c repair.c LIBRARIES sit_test_sites)

# Its tests share some parts, which an earlier build may not have made.
set(made_parts ${PROJECT_BINARY_DIR}/test-parts)
add_test(NAME no_old_parts COMMAND ${CMAKE_COMMAND} -E rm -rf ${made_parts})
set_tests_properties(no_old_parts PROPERTIES FIXTURES_SETUP no_old_parts)
sit_add_test(part_mishaps SOURCES parts.c LIBRARIES sit_test_sites)
target_compile_definitions(test_part_mishaps PRIVATE MADE_PARTS="${made_parts}")
set_tests_properties(part_mishaps PROPERTIES FIXTURES_REQUIRED no_old_parts)

# A sanitizer has its own malloc, and needs more address space than the caps allow.
if(SITB_SANITIZE)
  return()
endif()

add_library(sit_test_faults SHARED faults.c)
target_compile_options(sit_test_faults PRIVATE -U_FORTIFY_SOURCE -fno-builtin)
target_link_libraries(sit_test_faults PRIVATE ${CMAKE_DL_LIBS})

sit_add_test(library_faults TABLES SOURCES library_faults.c
             LIBRARIES sit_test_faults sit_test_sites)
sit_add_test(bad_runs TABLES SOURCES command_faults.c disks.c interruptions.c limits.c
             LIBRARIES sit_test_sites)
sit_add_test(campaigns TABLES SLOW SOURCES command_faults.c damage.c interruptions.c
             LIBRARIES sit_test_sites)
target_compile_definitions(test_campaigns PRIVATE THOROUGH=1)
foreach(suite test_bad_runs test_campaigns)
  target_compile_definitions(${suite} PRIVATE FAULTS_LIBRARY="$<TARGET_FILE:sit_test_faults>")
  add_dependencies(${suite} sit_test_faults)
endforeach()

add_library(sit_test_interrupter SHARED interrupter.c)
target_compile_options(sit_test_interrupter PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(sit_test_interrupter PRIVATE ${CMAKE_DL_LIBS})
sit_add_test(retries SOURCES retries.c LIBRARIES sit_test_sites)
target_compile_definitions(test_retries
                           PRIVATE INTERRUPTER_LIBRARY="$<TARGET_FILE:sit_test_interrupter>")
add_dependencies(test_retries sit_test_interrupter)
