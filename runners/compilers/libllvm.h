/* libllvm.h: opt and llc on top of any libLLVM, through LLVM-C. They take the programs' arguments,
 * write the programs' messages, and give the same code. Of the options that the programs define
 * themselves, rather than the library, they know only the few in libllvm.c. */
#ifndef LANESMITH_RUNNERS_COMPILERS_LIBLLVM_H
#define LANESMITH_RUNNERS_COMPILERS_LIBLLVM_H
#include "runners/compilers/library.h"

extern const LibraryDriver libllvm_opt, libllvm_llc;

#endif
