pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(MOUNT REQUIRED IMPORTED_TARGET GLOBAL mount)

# The kernels are built once for each instruction set, and the rest once.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.c)
list(FILTER kernel_sources EXCLUDE REGEX "/(kernels|geometry)[.]c$")
list(REMOVE_ITEM sources ${kernel_sources})
add_library(sit_gen STATIC ${sources})
target_link_libraries(sit_gen PRIVATE PkgConfig::MOUNT)
target_link_libraries(sit_gen PUBLIC sit_table_writing sitb_static PkgConfig::JANSSON m)

# The list of hashes is built in, as rows of a C array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS verify/hashes.txt)
file(STRINGS verify/hashes.txt rows REGEX "^[^#]")
list(TRANSFORM rows REPLACE "^([a-z]+) ([A-Za-z.]+) ([0-9a-f]+)$" "{\"\\1\", \"\\2\", 0x\\3},\n")
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT listed_hashes.inc CONTENT "${rows}")

# So is the list of sizes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS jobs/sizes.txt)
file(STRINGS jobs/sizes.txt rows REGEX "^[^#]")
list(TRANSFORM rows REPLACE " " ",")
list(TRANSFORM rows REPLACE "^([A-Za-z]+),([a-z]+),([0-9,]+)$" "{\"\\1\", \"\\2\", {\\3}},\n")
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT measured_sizes.inc CONTENT "${rows}")
target_include_directories(sit_gen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The wider builds take in the codecs' inner loops too.
set(codec_loops encoder_build.c palette_encoder.c stream_encoder.c vote.c vote_encoder.c)
list(TRANSFORM codec_loops PREPEND ${PROJECT_SOURCE_DIR}/tables/codec/)

# One build of the kernels, on vectors of `lanes` words. The rest are its compiler options.
function(sit_add_kernels isa lanes)
  add_library(sit_kernels_${isa} OBJECT ${kernel_sources})
  target_compile_definitions(sit_kernels_${isa} PRIVATE SIT_ISA=${isa} SIT_LANES=${lanes})
  if(lanes GREATER 2)
    math(EXPR abreast "${lanes} / 2")
    target_sources(sit_kernels_${isa} PRIVATE ${codec_loops})
    target_compile_definitions(sit_kernels_${isa} PRIVATE SIT_ABREAST=${abreast})
  endif()
  target_compile_options(sit_kernels_${isa} PRIVATE ${ARGN})
  target_sources(sit_gen PRIVATE $<TARGET_OBJECTS:sit_kernels_${isa}>)
endfunction()

sit_add_kernels(portable 2)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  sit_add_kernels(avx2 4 ${avx2})
  sit_add_kernels(avx512 8 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()
