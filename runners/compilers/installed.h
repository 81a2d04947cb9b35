/* installed.h: the versions of a target's compiler that this machine has, and choosing one. */
#ifndef LANESMITH_RUNNERS_COMPILERS_INSTALLED_H
#define LANESMITH_RUNNERS_COMPILERS_INSTALLED_H
#include "runners/compilers/compiler.h"

typedef LIST(Compiler) CompilerList;

/* False for `unknown`, which a compiler that names no version has. */
bool version_is_numbered(const char *version);
/* Below 0 if `a` is the older. One without a number is taken for a developer's build, and so for
 * newer than every release. */
int version_compare(const char *a, const char *b);

/* Newest first, each version once: of two copies, the one that compiler_find prefers. Those that
 * do not run, or that are older than the kind's `least_major`, are left out. The first call for a
 * kind starts every copy, to ask for its version; the list then lasts as long as the process. */
const CompilerList *compilers_installed(const CompilerKind *kind);

/* The target without its @DIR, and with one of compilers_installed as its compiler. */
Target target_with_compiler(const Target *target, const Compiler *compiler);
/* Whether that compiler knows the target's chip and options. It is run once, on empty input. */
bool compiler_supports(const Compiler *compiler, const Target *target, Error *why_not);

/* Whether nvcc or clang comes with it. One of another version may write what it cannot read, and
 * has the bugs of that version. */
bool compiler_has_own_frontend(const Compiler *compiler, const Target *target);

/* Each is NULL if the list has none. A campaign's VERSION+HASH counts as VERSION. */
const Compiler *compiler_with_version(const CompilerList *installed, const char *version);
/* The first that supports the target and, for C++, has its own front end. */
const Compiler *compiler_newest_for(const CompilerList *installed, const Target *target);

#endif
