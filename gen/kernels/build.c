#include "gen/kernels/build.h"
#include "tables/codec/encoder_build.h"

#define QUOTE(isa) #isa
#define NAME(isa) QUOTE(isa)
#define ENTRY(name) .name = KERNEL(name),

const sit_kernels KERNEL(kernels) = {
    .name = NAME(SIT_ISA), .encoder_build = &SIT_BUILT(encoder_loops), ALL_KERNELS(ENTRY)};
