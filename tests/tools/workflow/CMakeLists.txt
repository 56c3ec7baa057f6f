add_test(NAME workflow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/local.sh ${PROJECT_SOURCE_DIR}
         $<TARGET_FILE:sitb>)
add_test(NAME slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm.sh ${PROJECT_SOURCE_DIR}
         $<TARGET_FILE:sitb>)
set_tests_properties(slurm PROPERTIES LABELS slow TIMEOUT 1800)
