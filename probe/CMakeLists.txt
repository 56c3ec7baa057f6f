sit_library_sources(
  answer.c
  api_game.c
  api_probe.c
  api_set.c
  api_status.c
  block_cache.c
  endings.c
  game.c
  prober.c
  repetition.c
  root.c
  scores.c
  set.c
)
set_property(SOURCE api_status.c DIRECTORY ${PROJECT_SOURCE_DIR}
             PROPERTY COMPILE_DEFINITIONS SIT_VERSION="${PROJECT_VERSION}")
