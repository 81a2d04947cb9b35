/* arch.h: the processor that a kernel is written or compiled for. A plain value. */
#ifndef LANESMITH_PROGRAM_ARCH_H
#define LANESMITH_PROGRAM_ARCH_H
#include <stdint.h>

#include "core/base/error.h"

typedef enum ArchFamily { ARCH_NVIDIA, ARCH_AMD, ARCH_X86 } ArchFamily;

typedef struct Arch {
    ArchFamily family;
    char name[32];      /* as compilers spell it: sm_90a, gfx942, x86-64-v3 */
    uint32_t number;    /* 90; 0x942; the x86-64 level, or 0 for a named CPU */
    char suffix;        /* NVIDIA's 'a' or 'f', else 0 */
    uint32_t warp_size; /* 32 or 64; 1 on x86 */
} Arch;

bool arch_parse(ArchFamily family, const char *name, Arch *arch, Error *err);

#endif
