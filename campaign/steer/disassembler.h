/* disassembler.h: the machine code of each kernel of a batch, without compiling it again.
 * An emulator has listed it already. For a GPU or this CPU, each image is disassembled once. */
#ifndef LANESMITH_CAMPAIGN_STEER_DISASSEMBLER_H
#define LANESMITH_CAMPAIGN_STEER_DISASSEMBLER_H
#include "oracle/judge/judge.h"
#include "runners/machine/listing/assembly.h"

/* For one batch: start it with only `judge` set. */
typedef struct BatchDisassembler {
    const Judge *judge;
    RunnerSession *emulator;
    const char *image; /* the one that is loaded, or that `text` lists */
    const char *text;
} BatchDisassembler;

/* `arena` lasts as long as the disassembler. No lines if the code cannot be listed. */
bool batch_disassembler_read(BatchDisassembler *disassembler, Arena *arena,
                             const CompiledCode *code, AssemblyLines *lines, Error *err);
void batch_disassembler_close(BatchDisassembler *disassembler);

#endif
