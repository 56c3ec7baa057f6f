add_library(drawing_prober MODULE drawing_prober.c)
add_library(echoing_prober MODULE echoing_prober.c)
target_link_libraries(echoing_prober PRIVATE sitb_static)
set_target_properties(drawing_prober echoing_prober PROPERTIES C_VISIBILITY_PRESET default)

sit_add_test(bench SOURCES bench.c compare.c LIBRARIES sit_compare)
target_compile_definitions(test_bench PRIVATE DRAWING_PROBER="$<TARGET_FILE:drawing_prober>"
                           ECHOING_PROBER="$<TARGET_FILE:echoing_prober>"
                           SITB_COMPARE="$<TARGET_FILE:sitb-compare>")
add_dependencies(test_bench drawing_prober echoing_prober sitb-compare)
