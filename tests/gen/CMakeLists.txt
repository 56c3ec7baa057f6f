sit_add_test(generate TABLES SOURCES
  jobs/command.c
  jobs/resume.c
  machine/pool.c
  solve/bands.c
  solve/geometry.c
  solve/operator.c
  solve/tiles.c
  store/chunk_store.c
  store/journal.c
  store/squeeze.c
)
sit_add_test(choice TABLES SOURCES jobs/choice.c)
sit_add_test(plan SOURCES jobs/plan.c machine/machine.c)
sit_add_test(route SOURCES jobs/route.c LIBRARIES sit_test_made)
# A sanitizer takes memory of its own.
if(NOT SITB_SANITIZE)
  sit_add_test(peaks TABLES SOURCES jobs/peaks.c)
  sit_add_test(large_peaks TABLES SLOW SOURCES jobs/peaks.c)
  target_compile_definitions(test_large_peaks PRIVATE THOROUGH=1)
endif()

add_subdirectory(forms)
add_subdirectory(parts)
add_subdirectory(study)
add_subdirectory(verify)

sit_add_test(layers SOURCES solve/layers.c)
