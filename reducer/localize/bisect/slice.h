/* slice.h: the machine instructions that feed a kernel's wrong output.
 * Where an emulator can trace the run, they are those that it executed for the first wrong output.
 * Otherwise the slice is static. It starts at the store of that output, or if that is not known at
 * every store that the host can see. It follows each path of the listing backwards, into the
 * functions that are listed, and takes in the traps, the branches, the early exits and their
 * conditions. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_SLICE_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_SLICE_H
#include "reducer/localize/bug.h"
#include "reducer/localize/trace/wrong_value.h"
#include "runners/machine/listing/assembly.h"

typedef struct Slice {
    StringList lines;      /* instructions, and the labels that they go to */
    uint32_t instructions; /* among those */
    uint32_t listed;       /* instructions in the whole listing */
    bool follows_addresses;
    bool is_for_one_store; /* a static slice, from that of the first wrong output */
    WrongValue wrong;      /* if it has a slice, `lines` are that one's instructions */
    const char *frontend;  /* whose output this is, in place of machine code; or NULL */
    bool is_whole;         /* the lines are whole functions of IR, and no slice */
    const char *problem;   /* why there is no slice, or NULL */
} Slice;

Slice slice_lines(Arena *arena, const AssemblyLines *lines, bool follows_addresses);
/* Of code that compiled and ran wrongly, or of the output of the front end that is at fault. A GPU
 * gives no listing and no trace, so the emulator is asked. */
Slice slice_fault(const Bug *bug, Arena *arena, const JudgeOptions *options);
/* By the llvm-objdump beside the judge's compiler, for assembly_read_x86. NULL on failure. */
const char *disassemble_x86(const Judge *judge, Arena *arena, Bytes object, Error *err);

#endif
