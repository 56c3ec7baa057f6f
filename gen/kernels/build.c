#include "gen/kernels/build.h"

#define QUOTE(isa) #isa
#define NAME(isa) QUOTE(isa)
#define ENTRY(name) .name = KERNEL(name),

const sit_kernels KERNEL(kernels) = {.name = NAME(SIT_ISA), ALL_KERNELS(ENTRY)};
