/* kind.h: which language a text is in, by a look at its lines. Nothing is parsed. */
#ifndef LANESMITH_CORE_KERNEL_FILE_KIND_H
#define LANESMITH_CORE_KERNEL_FILE_KIND_H
#include "core/base/text.h"

typedef enum SourceKind { SOURCE_UNKNOWN, SOURCE_PTX, SOURCE_IR, SOURCE_CPP } SourceKind;

/* What the ending of a file's name says, in either case. */
SourceKind source_kind_of_name(const char *path);
/* For a text that is meant to be a kernel. The name only settles what the contents leave open. */
SourceKind source_kind(const char *path, const char *text);
/* For a text that may be anything: SOURCE_UNKNOWN unless it defines a kernel or an IR function. */
SourceKind source_kind_of_definition(const char *text);

bool path_has_ending(const char *path, const char *ending); /* in either case */

/* The start of the next line, or the text's end. */
const char *line_after(const char *line);

#endif
