add_library(sit_gen STATIC
  bulk/bulk.c
  jobs/generate.c
  jobs/needs.c
  jobs/plan.c
  kernels/frame.c
  kernels/kernels.c
  machine/machine.c
  machine/pool.c
  machine/region.c
  solve/emit.c
  solve/exits.c
  solve/memory.c
  solve/paint.c
  solve/pass.c
  solve/promotions.c
  solve/solver.c
  solve/sources.c
  solve/summary.c
  solve/sweep.c
  solve/tiles.c
  solve/tuning.c
  store/checkpoint.c
  store/journal.c
  store/lock.c
  store/page_store.c
  store/spill.c
  store/work_files.c
  study/ending_stats.c
  verify/chunk.c
  verify/definition.c
  verify/endings.c
  verify/hashes.c
  verify/sample.c
  verify/values.c
  verify/verify.c
)
target_link_libraries(sit_gen PUBLIC sit_table_writing sitb_static)

# The list of hashes is built in, as rows of a C array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS verify/hashes.txt)
file(STRINGS verify/hashes.txt rows REGEX "^[^#]")
list(TRANSFORM rows REPLACE "^([a-z]+) ([A-Za-z.]+) ([0-9a-f]+)$" "{\"\\1\", \"\\2\", 0x\\3},\n")
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT listed_hashes.inc CONTENT "${rows}")
target_include_directories(sit_gen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# One build of the kernels, on vectors of `lanes` words. The rest are its compiler options.
function(sit_add_kernels isa lanes)
  add_library(sit_kernels_${isa} OBJECT
    kernels/build.c kernels/operator.c kernels/score_rows.c kernels/squeeze.c)
  target_compile_definitions(sit_kernels_${isa} PRIVATE SIT_ISA=${isa} SIT_LANES=${lanes})
  target_compile_options(sit_kernels_${isa} PRIVATE ${ARGN})
  target_sources(sit_gen PRIVATE $<TARGET_OBJECTS:sit_kernels_${isa}>)
endfunction()

sit_add_kernels(portable 2)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  sit_add_kernels(avx2 4 ${avx2})
  sit_add_kernels(avx512 8 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()
