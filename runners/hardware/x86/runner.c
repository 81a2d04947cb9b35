#include <elf.h>

#include "runners/hardware/executor/session.h"
#include "runners/machine/elf.h"

static RunnerSession *open_session(const RunnerConfig *config, Error *err) {
    return session_open(config, NULL, err);
}

static bool has_thread_locals(Bytes object) {
    Arena arena = {0};
    Error ignored; /* the loader says what is wrong with such an object */
    ElfFile file;
    bool found = false;
    elf_file_read(&arena, object, &file, &ignored);
    LIST_EACH(section, &file.sections) {
        found = found || (section->flags & SHF_TLS);
    }
    arena_free(&arena);
    return found;
}

static bool load(RunnerSession *session, Bytes object, Error *err) {
    session_forget_image(session);
    if (!has_thread_locals(object))
        return session_load(session, object, err);
    session_decline_runs(session, &(Error){"the x86 runner cannot load a thread_local variable"});
    return true;
}

const Runner x86_runner = WORKER_RUNNER("x86", open_session, load);
