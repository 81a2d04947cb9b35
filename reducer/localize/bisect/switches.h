/* switches.h: a switch is a few arguments that turn off one pass, rewrite or kind of instruction in
 * a compiler, and leave the kernel's meaning alone. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_SWITCHES_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_SWITCHES_H
#include "runners/compilers/compiler.h"

typedef struct Switch {
    const char *name;      /* the same in every version */
    const char *arguments; /* with spaces between them */
    /* It changes most of the code, as a level or a selector does. So it may cure one spelling of a
     * bug and not another, and would hide what other switches do in the same build. */
    bool is_broad;
} Switch;

typedef LIST(Switch) SwitchList;

/* Those that the stage's compiler has, and that can change what it writes for the target. Switches
 * that tend to act on the same code are neighbours. */
SwitchList switches_for(Arena *arena, const Stage *stage, const Target *target);
bool switch_name_is_broad(const char *name);
/* llc's arguments for the instruction selector that the target does not use; NULL if it has one. */
const char *switch_to_other_selector(const Target *target);

/* Both take arguments with spaces between them. */
void arguments_add_words(Arena *arena, StringList *arguments, const char *words);
Stage stage_with_arguments(Arena *arena, const Stage *stage, const char *words);

#endif
