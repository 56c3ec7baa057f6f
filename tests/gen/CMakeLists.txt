sit_add_test(generate SOURCES
  jobs/command.c
  jobs/resume.c
  solve/operator.c
  solve/tiles.c
  store/journal.c
  store/squeeze.c
)
sit_add_test(plan SOURCES jobs/plan.c machine/machine.c)

add_subdirectory(study)
add_subdirectory(verify)
