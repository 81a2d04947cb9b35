#include "runners/hardware/x86/loader.h"

#include <assert.h>
#include <dlfcn.h>
#include <glob.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <llvm-c/Target.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/list.h"
#include "core/numeric/integer.h"
#include "runners/hardware/x86/pages.h"

/* One reservation keeps everything within reach of a 32-bit displacement. */
enum {
    MISSING_BYTES = 1 << 26,
    MISSING_STRIDE = 1 << 12,
    RUNTIME_BYTES = 1 << 26,
    IMAGE_BYTES = 1 << 29,
};

typedef struct Section {
    uint8_t *bytes;
    size_t size;
    int protection;
    const uint8_t *initial; /* of a writable section, once it has been linked */
} Section;

/* A JIT and the memory for what it links, with an inaccessible page after each section. */
typedef struct Linker {
    LLVMOrcLLJITRef jit;
    uint8_t *start;
    size_t size, used;
    Arena arena;
    struct Object *latest;
} Linker;

typedef struct Object {
    Linker *linker;
    LIST(Section) sections;
} Object;

static const char *const shared_libraries[] = {"libm.so.6", "libatomic.so.1", "libgcc_s.so.1"};

static struct {
    Linker image;   /* emptied for each object */
    Linker runtime; /* the members of compiler-rt that have been needed so far */
    void *libraries[COUNT_OF(shared_libraries)];
    uint8_t *missing_start;
    StringList missing;
    Error link_error;
} loader;

static bool succeeded(LLVMErrorRef result, Error *err) {
    if (!result)
        return true;
    char *message = LLVMGetErrorMessage(result);
    error_set(err, "cannot load the x86 object: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static void keep_link_error(UNUSED void *context, LLVMErrorRef result) {
    succeeded(result, &loader.link_error);
}

static void *begin_object(void *context) {
    Linker *linker = context;
    linker->latest = ARENA_NEW(&linker->arena, Object);
    linker->latest->linker = linker;
    return linker->latest;
}

static uint8_t *allocate(Object *object, size_t size, unsigned alignment, int protection) {
    Linker *linker = object->linker;
    uintptr_t start = (uintptr_t)linker->start;
    size_t offset = align_up(start + linker->used, MAX_OF(alignment, 1)) - start;
    size_t end = offset + align_up(MAX_OF(size, 1), PAGE_BYTES) + PAGE_BYTES;
    if (size > linker->size || end > linker->size ||
        mprotect(linker->start + offset, MAX_OF(size, 1), PROT_READ | PROT_WRITE) != 0)
        return NULL;
    linker->used = end;
    LIST_PUSH(&linker->arena, &object->sections,
              (Section){linker->start + offset, size, protection});
    return linker->start + offset;
}

static uint8_t *allocate_code(void *object, uintptr_t size, unsigned alignment, UNUSED unsigned id,
                              UNUSED const char *name) {
    return allocate(object, size, alignment, PROT_READ | PROT_EXEC);
}

static uint8_t *allocate_data(void *object, uintptr_t size, unsigned alignment, UNUSED unsigned id,
                              UNUSED const char *name, LLVMBool is_constant) {
    return allocate(object, size, alignment, is_constant ? PROT_READ : PROT_READ | PROT_WRITE);
}

static LLVMBool finish_object(void *context, char **message) {
    Object *object = context;
    LIST_EACH(section, &object->sections) {
        if (mprotect(section->bytes, section->size, section->protection) != 0) {
            *message = strdup("this system forbids executable memory");
            return true;
        }
        if (section->protection & PROT_WRITE)
            section->initial = arena_copy(&object->linker->arena, section->bytes, section->size);
    }
    return false;
}

static void do_nothing(UNUSED void *context) {
}

static LLVMOrcObjectLayerRef create_layer(void *linker, LLVMOrcExecutionSessionRef session,
                                          UNUSED const char *triple) {
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        session, linker, begin_object, do_nothing, allocate_code, allocate_data, finish_object,
        do_nothing);
}

static bool start_linker(Linker *linker, Error *err) {
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer, linker);
    if (!succeeded(LLVMOrcCreateLLJIT(&linker->jit, builder), err))
        return false;
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(linker->jit),
                                            keep_link_error, NULL);
    return true;
}

static uintptr_t resolve(const char *name) {
    LLVMOrcExecutorAddress builtin;
    LLVMErrorRef absent = LLVMOrcLLJITLookup(loader.runtime.jit, &builtin, name);
    if (!absent)
        return builtin;
    LLVMConsumeError(absent);
    for (size_t i = 0; i < COUNT_OF(loader.libraries); i++) {
        void *address = loader.libraries[i] ? dlsym(loader.libraries[i], name) : NULL;
        if (address)
            return (uintptr_t)address;
    }
    Arena *arena = &loader.image.arena;
    LIST_PUSH(arena, &loader.missing, arena_string(arena, name));
    size_t place = MIN_OF(loader.missing.count, MISSING_BYTES / MISSING_STRIDE) - 1;
    return (uintptr_t)loader.missing_start + place * MISSING_STRIDE;
}

static LLVMErrorRef define_imports(UNUSED LLVMOrcDefinitionGeneratorRef generator,
                                   UNUSED void *context, UNUSED LLVMOrcLookupStateRef *state,
                                   UNUSED LLVMOrcLookupKind kind, LLVMOrcJITDylibRef library,
                                   UNUSED LLVMOrcJITDylibLookupFlags flags,
                                   LLVMOrcCLookupSet wanted, size_t count) {
    LLVMErrorRef result = NULL;
    for (size_t i = 0; i < count && !result; i++) {
        LLVMOrcRetainSymbolStringPoolEntry(wanted[i].Name);
        uintptr_t address = resolve(LLVMOrcSymbolStringPoolEntryStr(wanted[i].Name));
        LLVMOrcCSymbolMapPair symbol = {wanted[i].Name,
                                        {address, {LLVMJITSymbolGenericFlagsExported}}};
        result = LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(&symbol, 1));
    }
    return result;
}

static bool add_compiler_rt(Error *err) {
    static const char *const patterns[] = {
        LANESMITH_LLVM_LIBDIR "/clang/*/lib/linux/libclang_rt.builtins-x86_64.a",
        LANESMITH_LLVM_LIBDIR "/clang/*/lib/x86_64-*/libclang_rt.builtins.a",
    };
    glob_t found = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        glob(patterns[i], i ? GLOB_APPEND : 0, NULL, &found);
    LLVMOrcLLJITRef jit = loader.runtime.jit;
    LLVMOrcDefinitionGeneratorRef archive = NULL;
    /* Without it, the kernels that need one of its functions are unsupported. */
    bool ok = !found.gl_pathc ||
              succeeded(LLVMOrcCreateStaticLibrarySearchGeneratorForPath(
                            &archive, LLVMOrcLLJITGetObjLinkingLayer(jit), found.gl_pathv[0]),
                        err);
    globfree(&found);
    if (archive)
        LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit), archive);
    return ok;
}

bool loader_start(Error *err) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    loader.missing_start = pages_reserve(MISSING_BYTES + RUNTIME_BYTES + IMAGE_BYTES, err);
    if (!loader.missing_start)
        return false;
    loader.runtime = (Linker){.start = loader.missing_start + MISSING_BYTES, RUNTIME_BYTES};
    loader.image = (Linker){.start = loader.runtime.start + RUNTIME_BYTES, IMAGE_BYTES};
    if (!start_linker(&loader.runtime, err) || !start_linker(&loader.image, err))
        return false;
    for (size_t i = 0; i < COUNT_OF(shared_libraries); i++)
        loader.libraries[i] = dlopen(shared_libraries[i], RTLD_NOW);
    LLVMOrcJITDylibAddGenerator(
        LLVMOrcLLJITGetMainJITDylib(loader.image.jit),
        LLVMOrcCreateCustomCAPIDefinitionGenerator(define_imports, NULL, NULL));
    return add_compiler_rt(err);
}

bool loader_load(Bytes object, Error *err) {
    LLVMOrcLLJITRef jit = loader.image.jit;
    LLVMMemoryBufferRef copy =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data, object.size, "kernels");
    return succeeded(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), copy), err);
}

void loader_unload(void) {
    Linker *image = &loader.image;
    Error ignored;
    succeeded(LLVMOrcJITDylibClear(LLVMOrcLLJITGetMainJITDylib(image->jit)), &ignored);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(image->jit)));
    pages_discard(image->start, image->used);
    arena_free(&image->arena);
    *image = (Linker){image->jit, image->start, image->size};
    loader.missing = (StringList){0};
}

static const Section *code_section_at(uintptr_t address) {
    if (!loader.image.latest)
        return NULL;
    LIST_EACH(section, &loader.image.latest->sections) {
        if ((section->protection & PROT_EXEC) &&
            address - (uintptr_t)section->bytes <= section->size)
            return section;
    }
    return NULL;
}

bool loader_find(const char *name, uintptr_t *address, Error *err) {
    LLVMOrcExecutorAddress found;
    loader.link_error.message[0] = '\0';
    if (!succeeded(LLVMOrcLLJITLookup(loader.image.jit, &found, name), err)) {
        if (loader.link_error.message[0])
            *err = loader.link_error; /* it has the cause */
        return false;
    }
    *address = found;
    /* A name that the object lacks has been resolved like an import. */
    return code_section_at(found) || FAIL(err, "the x86 object has no kernel named %s", name);
}

uint8_t *loader_find_variable(const char *name, size_t size) {
    assert(loader.image.latest);
    LLVMOrcExecutorAddress found;
    Error ignored;
    if (!succeeded(LLVMOrcLLJITLookup(loader.image.jit, &found, name), &ignored))
        return NULL;
    LIST_EACH(section, &loader.image.latest->sections) {
        size_t offset = found - (uintptr_t)section->bytes;
        if (offset <= section->size && size <= section->size - offset)
            return section->bytes + offset;
    }
    return NULL;
}

void loader_reset_globals(void) {
    assert(loader.image.latest);
    LIST_EACH(section, &loader.image.latest->sections) {
        if (section->initial)
            memcpy(section->bytes, section->initial, section->size);
    }
}

uint32_t loader_code_offset(uintptr_t address) {
    const Section *section = code_section_at(address);
    return section ? (uint32_t)(address - (uintptr_t)section->bytes) : OUTSIDE_IMAGE;
}

const char *loader_missing_symbol(uintptr_t address) {
    uintptr_t place = (address - (uintptr_t)loader.missing_start) / MISSING_STRIDE;
    return place < loader.missing.count ? loader.missing.items[place] : NULL;
}
