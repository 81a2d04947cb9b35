# `make` builds build/lanesmith and installs nothing. `make fuzz`, `make test`,
# `make lint` and `make bench` first install what they miss. docs/development.md has the rest.

# sh and zsh leave the ~ in PREFIX=~/.local as it is, and a recipe that quotes it would too.
tilde_of = $(filter ~%,$(firstword $(subst /, ,$(filter ~%,$(firstword $(1))))))
home_of = $(or $(wildcard $(1)),$(error $(1) is not a home folder))
expand_tilde = $(if $(tilde_of),$(call home_of,$(tilde_of))$(patsubst $(tilde_of)%,%,$(1)),$(1))

LLVM_CONFIG ?= $(firstword $(wildcard /usr/lib/llvm-22/bin/llvm-config))
LANESMITH_TOOLS ?= $(HOME)/.local/share/lanesmith
override LANESMITH_TOOLS := $(call expand_tilde,$(LANESMITH_TOOLS))
export LANESMITH_TOOLS
CFLAGS ?= -O2 -g1
JOBS ?= $(shell nproc)
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

# A flavour is one set of flags, with a folder of its own.
FLAVOUR ?= release
BUILD := $(if $(filter release,$(FLAVOUR)),build,build/$(FLAVOUR))
LIBS := -ljansson -lelf -lxxhash -lzstd -llz4 -lstdc++
ifeq ($(FLAVOUR),sanitized)
  FLAVOUR_FLAGS := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -DLANESMITH_SANITIZED
else ifeq ($(FLAVOUR),portable)
  override LLVM_CONFIG :=
  LIBS := -static-libgcc -Wl,-Bstatic $(LIBS) -lz -Wl,-Bdynamic
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes \
  -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla -Wdouble-promotion \
  -Wno-missing-field-initializers -Werror
# Whole-number constants are enumerators, which in C are ints; clang warns of them beside a double.
WARNINGS += $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),-Wno-enum-float-conversion)
DIALECT := -std=c17 -D_GNU_SOURCE -ffp-contract=off -I.

LAYERS := $(wildcard core runners oracle generator reducer campaign cli)
ALL_SOURCES := $(sort $(shell find $(LAYERS) -name '*.c'))

# NAME_llvm.c needs LLVM-C, and NAME_nollvm.c takes its place in a build without.
ifneq ($(LLVM_CONFIG),)
  SOURCES := $(filter-out %_nollvm.c,$(ALL_SOURCES))
  LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir)
  DIALECT += -isystem $(shell $(LLVM_CONFIG) --includedir) -DLANESMITH_LLVM_LIBDIR='"$(LLVM_LIBDIR)"'
  LIBS += -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) -Wl,--as-needed \
    $(shell $(LLVM_CONFIG) --libs --system-libs)
else
  SOURCES := $(filter-out %_llvm.c,$(ALL_SOURCES))
endif

# NAME_libfuzzer.c and NAME_nolibfuzzer.c likewise. `make LIBFUZZER=` builds without.
ifneq ($(LLVM_CONFIG),)
  LIBSTDCXX := $(wildcard $(shell $(CC) -print-file-name=libstdc++.so))
  LIBFUZZER ?= $(if $(LIBSTDCXX),$(firstword $(wildcard \
    $(LLVM_LIBDIR)/clang/*/lib/linux/libclang_rt.fuzzer_no_main-$(shell uname -m).a \
    $(LLVM_LIBDIR)/clang/*/lib/$(shell uname -m)-*/libclang_rt.fuzzer_no_main.a)))
endif
SOURCES := $(filter-out $(if $(LIBFUZZER),%_nolibfuzzer.c,%_libfuzzer.c),$(SOURCES))
LIBS += $(if $(LIBFUZZER),$(LIBFUZZER) -lstdc++ -pthread) -lm -ldl

COMPILE = $(CC) $(DIALECT) $(EXTRA_INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(FLAVOUR_FLAGS)
LINK = $(CC) $(CFLAGS) $(FLAVOUR_FLAGS) $(LDFLAGS)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY := $(BUILD)/liblanesmith.a
LIBRARY_OBJECTS := $(call objects,$(filter-out cli/main.c,$(SOURCES)))

.PHONY: all portable fuzz bench clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/lanesmith

$(BUILD)/lanesmith: $(call objects,cli/main.c) $(LIBRARY)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/members.txt
	@rm -f $@
	@$(AR) qcsT $@ $(LIBRARY_OBJECTS)

$(call objects,runners/compilers/clang.c): runners/compilers/device_library.hip

$(BUILD)/obj/%.o: %.c $(BUILD)/flags.txt
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# These change only with their contents, so new flags or a removed file cause a rebuild.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' > $@
$(BUILD)/flags.txt: FORCE
	$(call remember,$(CC) $(CPPFLAGS) $(CFLAGS) $(LLVM_CONFIG))
$(BUILD)/members.txt: FORCE
	$(call remember,$(SOURCES))

portable:
	+@$(SUBMAKE) FLAVOUR=portable all

fuzz:
	@scripts/setup run
	+@$(SUBMAKE) all
	build/lanesmith fuzz --time 1m

bench:
	@scripts/setup test
	+@$(SUBMAKE) all
	@status=0; for each in bench bench-reduce bench-scale bench-bounds; do scripts/$$each || status=1; done; exit $$status

clean:
	rm -rf build

include tests/tests.mk
include scripts/lint.mk
include scripts/install.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
