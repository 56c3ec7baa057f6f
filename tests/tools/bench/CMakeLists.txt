add_library(drawing_prober MODULE drawing_prober.c)
add_library(echoing_prober MODULE echoing_prober.c)
target_link_libraries(echoing_prober PRIVATE sitb_static)
set_target_properties(drawing_prober echoing_prober PROPERTIES C_VISIBILITY_PRESET default)

sit_add_test(bench SOURCES bench.c)
target_compile_definitions(test_bench PRIVATE DRAWING_PROBER="$<TARGET_FILE:drawing_prober>"
                           ECHOING_PROBER="$<TARGET_FILE:echoing_prober>"
                           OUR_LIBRARY="$<TARGET_FILE:sitb_shared>")
add_dependencies(test_bench drawing_prober echoing_prober sitb_shared)
