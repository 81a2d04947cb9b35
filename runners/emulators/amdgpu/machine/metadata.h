/* metadata.h: what a code object's MessagePack note says about its kernels.
 * Names point into the note, and lists live in the arena. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_METADATA_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_METADATA_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/text.h"

typedef struct GcnKernelParameter {
    Bytes kind; /* "global_buffer", "by_value", "hidden_block_count_x" and so on */
    uint32_t offset, size;
} GcnKernelParameter;

typedef struct GcnKernelMetadata {
    Bytes name;
    uint32_t max_block_threads;
    LIST(GcnKernelParameter) parameters;
} GcnKernelMetadata;

typedef LIST(GcnKernelMetadata) GcnKernelMetadataList;

/* `notes` is the whole .note section. */
bool gcn_metadata_read(Arena *arena, Bytes notes, GcnKernelMetadataList *kernels, Error *err);
bool gcn_metadata_text_is(Bytes text, const char *string);

#endif
