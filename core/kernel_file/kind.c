#include "core/kernel_file/kind.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/kernel_file/comments.h"

#define KERNEL_MARK "__global__"
#define KERNEL_ATTRIBUTE "__attribute__((global))"

typedef struct KindMarker {
    const char *text;
    SourceKind kind;
} KindMarker;

const char *line_after(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

bool path_has_ending(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && !strcasecmp(path + length - strlen(ending), ending);
}

SourceKind source_kind_of_name(const char *path) {
    static const KindMarker endings[] = {{".ptx", SOURCE_PTX}, {".ll", SOURCE_IR},
                                         {".llir", SOURCE_IR}, {".bc", SOURCE_IR},
                                         {".cu", SOURCE_CPP},  {".hip", SOURCE_CPP}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (path_has_ending(path, endings[i].text))
            return endings[i].kind;
    return SOURCE_UNKNOWN;
}

static SourceKind kind_of_directives(const char *text) {
    static const KindMarker line_starts[] = {
        {".version", SOURCE_PTX}, {".target", SOURCE_PTX}, {".visible", SOURCE_PTX},
        {".entry", SOURCE_PTX},   {"define ", SOURCE_IR},  {"define\t", SOURCE_IR},
        {"declare ", SOURCE_IR},  {"target ", SOURCE_IR},
    };
    for (const char *line = text; *line; line = line_after(line)) {
        line += strspn(line, " \t\n");
        for (size_t i = 0; i < COUNT_OF(line_starts); i++)
            if (string_starts_with(line, line_starts[i].text))
                return line_starts[i].kind;
    }
    return SOURCE_UNKNOWN;
}

SourceKind source_kind(const char *path, const char *text) {
    Arena scratch = {0};
    SourceKind named = source_kind_of_name(path);
    SourceKind found = kind_of_directives(source_without_comments(&scratch, text));
    arena_free(&scratch);
    if ((strstr(text, KERNEL_MARK) || strstr(text, KERNEL_ATTRIBUTE)) &&
        (named == SOURCE_CPP || !found))
        return SOURCE_CPP;
    return found ? found : named;
}

/* A log or a sentence that quotes a kernel has other characters before it. */
static bool starts_cpp_kernel(const char *line) {
    for (; isalnum((unsigned char)*line) || (*line && strchr(" \t_#\"<>,=*(){};", *line)); line++)
        if (string_starts_with(line, KERNEL_MARK) || string_starts_with(line, KERNEL_ATTRIBUTE))
            return true;
    return false;
}

/* A kernel pasted with line numbers or a terminal's colours is still one, though it is unreadable.
 */
static const char *skip_margin(const char *line) {
    while (*(line += strspn(line, " \t0123456789|:+")) == '\x1b')
        line += 1 + strspn(line + 1, "[0123456789;m");
    return line;
}

static SourceKind kind_of_line(const char *line, const char *last_brace) {
    const char *word = skip_margin(line);
    size_t length = strcspn(word, "\n");
    if (*word == '.' && memmem(word, length, ".entry", strlen(".entry")))
        return SOURCE_PTX;
    if (string_starts_with(word, "define") && !isalpha((unsigned char)word[strlen("define")]) &&
        memchr(word, '@', length))
        return SOURCE_IR;
    return *line != ';' && last_brace && last_brace > line && starts_cpp_kernel(line)
               ? SOURCE_CPP
               : SOURCE_UNKNOWN;
}

SourceKind source_kind_of_definition(const char *text) {
    Arena scratch = {0};
    const char *code = source_without_comments(&scratch, text), *last_brace = strrchr(code, '{');
    SourceKind kind = SOURCE_UNKNOWN;
    for (const char *line = code; *line && !kind; line = line_after(line))
        kind = kind_of_line(line + strspn(line, " \t"), last_brace);
    arena_free(&scratch);
    return kind;
}
