/* edit.h: edits of C++ source. An edit is a set of splices, so that two which touch different
 * tokens can be made together, even one within the other. It need not be right: a candidate that
 * does not compile, has undefined behaviour or is no smaller is discarded. */
#ifndef LANESMITH_REDUCER_CXX_EDIT_H
#define LANESMITH_REDUCER_CXX_EDIT_H
#include "core/program/launch.h"
#include "reducer/cxx/syntax.h"

typedef struct CxxProgram {
    CxxTokens tokens;
    Launch launch;
    const char *kernel; /* as cxx_name gave it for the original: "ns::scale<float, 4>" */
} CxxProgram;

typedef struct CxxEdit {
    SpliceList splices;
    uint32_t dropped_arg_plus_one; /* of the launch; 0 for none */
    uint64_t key;                  /* the same for this edit after other edits */
    int64_t promise;               /* the weight that it may save; the highest is tried first */
} CxxEdit;

typedef LIST(CxxEdit) CxxEditList;

/* Whether it touches none of the tokens that `others` do. */
bool cxx_edit_fits(const CxxEdit *edit, const CxxEditList *others);
/* The edits must fit each other. */
CxxProgram cxx_edits_apply(Arena *arena, const CxxProgram *program, const CxxEditList *edits);
/* The most promising first. */
void cxx_edits_sort(CxxEditList *edits);
/* All but those of cxx_edits_of_includes, sorted. */
CxxEditList cxx_edits_propose(Arena *arena, const CxxProgram *program);
/* Drop all #include lines; those for the host; and if `singly`, each one. */
CxxEditList cxx_edits_of_includes(Arena *arena, const CxxProgram *program, bool singly);
/* Without the declarations and parameters that the kernel does not need, as far as names tell. */
CxxProgram cxx_without_unused(Arena *arena, const CxxProgram *program);
/* It shares only the kernel's name. */
CxxProgram cxx_program_copy(Arena *arena, const CxxProgram *program);
/* The kernel's name without namespaces and template arguments. */
const char *cxx_program_bare_name(Arena *arena, const CxxProgram *program);

#endif
