add_library(drawing_prober MODULE drawing_prober.c)
set_target_properties(drawing_prober PROPERTIES C_VISIBILITY_PRESET default)

sit_add_test(bench SOURCES bench.c)
target_compile_definitions(test_bench PRIVATE DRAWING_PROBER="$<TARGET_FILE:drawing_prober>")
add_dependencies(test_bench drawing_prober)
