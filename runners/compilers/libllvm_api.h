/* libllvm_api.h: the part of LLVM-C that libllvm.c calls. It is declared here because the library
 * is of any version, and the portable build has no LLVM headers. */
#ifndef LANESMITH_RUNNERS_COMPILERS_LIBLLVM_API_H
#define LANESMITH_RUNNERS_COMPILERS_LIBLLVM_API_H
#include <stddef.h>

typedef struct LlvmAttribute LlvmAttribute;
typedef struct LlvmBuffer LlvmBuffer;
typedef struct LlvmContext LlvmContext;
typedef struct LlvmDiagnostic LlvmDiagnostic;
typedef struct LlvmError LlvmError;
typedef struct LlvmFunction LlvmFunction;
typedef struct LlvmLayout LlvmLayout;
typedef struct LlvmMachine LlvmMachine;
typedef struct LlvmModule LlvmModule;
typedef struct LlvmPassOptions LlvmPassOptions;
typedef struct LlvmTarget LlvmTarget;

enum { LLVM_FUNCTION_INDEX = -1, LLVM_VERIFIER_RETURNS_STATUS = 2 };
typedef enum LlvmSeverity { LLVM_ERROR, LLVM_WARNING, LLVM_REMARK, LLVM_NOTE } LlvmSeverity;
typedef void LlvmDiagnosticFn(LlvmDiagnostic *diagnostic, void *context);

/* Result, name without "LLVM", parameters. An int that is returned is nonzero on failure. */
#define LIBLLVM_FUNCTIONS(X)                                                                       \
    X(void, GetVersion, unsigned *, unsigned *, unsigned *)                                        \
    X(void, EnablePrettyStackTrace, void)                                                          \
    X(char *, NormalizeTargetTriple, const char *)                                                 \
    X(int, GetTargetFromTriple, const char *, LlvmTarget **, char **)                              \
    X(LlvmMachine *, CreateTargetMachine, LlvmTarget *, const char *, const char *, const char *,  \
      int, int, int)                                                                               \
    X(void, SetTargetMachineAsmVerbosity, LlvmMachine *, int)                                      \
    X(LlvmLayout *, CreateTargetDataLayout, LlvmMachine *)                                         \
    X(char *, CopyStringRepOfTargetData, LlvmLayout *)                                             \
    X(LlvmContext *, ContextCreate, void)                                                          \
    X(void, ContextSetDiagnosticHandler, LlvmContext *, LlvmDiagnosticFn *, void *)                \
    X(LlvmSeverity, GetDiagInfoSeverity, LlvmDiagnostic *)                                         \
    X(char *, GetDiagInfoDescription, LlvmDiagnostic *)                                            \
    X(LlvmBuffer *, CreateMemoryBufferWithMemoryRangeCopy, const char *, size_t, const char *)     \
    X(int, ParseIRInContext, LlvmContext *, LlvmBuffer *, LlvmModule **, char **)                  \
    X(void, SetTarget, LlvmModule *, const char *)                                                 \
    X(const char *, GetDataLayoutStr, LlvmModule *)                                                \
    X(void, SetDataLayout, LlvmModule *, const char *)                                             \
    X(int, VerifyModule, LlvmModule *, int, char **)                                               \
    X(LlvmFunction *, GetFirstFunction, LlvmModule *)                                              \
    X(LlvmFunction *, GetNextFunction, LlvmFunction *)                                             \
    X(LlvmAttribute *, GetStringAttributeAtIndex, LlvmFunction *, int, const char *, unsigned)     \
    X(const char *, GetStringAttributeValue, LlvmAttribute *, unsigned *)                          \
    X(void, AddTargetDependentFunctionAttr, LlvmFunction *, const char *, const char *)            \
    X(LlvmPassOptions *, CreatePassBuilderOptions, void)                                           \
    X(void, PassBuilderOptionsSetVerifyEach, LlvmPassOptions *, int)                               \
    X(LlvmError *, RunPasses, LlvmModule *, const char *, LlvmMachine *, LlvmPassOptions *)        \
    X(char *, GetErrorMessage, LlvmError *)                                                        \
    X(char *, PrintModuleToString, LlvmModule *)                                                   \
    X(int, TargetMachineEmitToMemoryBuffer, LlvmMachine *, LlvmModule *, int, char **,             \
      LlvmBuffer **)                                                                               \
    X(const char *, GetBufferStart, LlvmBuffer *)                                                  \
    X(size_t, GetBufferSize, LlvmBuffer *)

#define LIBLLVM_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
typedef struct LlvmApi {
    LIBLLVM_FUNCTIONS(LIBLLVM_MEMBER)
} LlvmApi;

#endif
