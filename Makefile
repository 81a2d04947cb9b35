# `make` builds build/lanesmith and installs nothing. `make fuzz`, `make test`,
# `make lint` and `make bench` first install what they miss. docs/development.md has the rest.

# sh and zsh leave the ~ in PREFIX=~/.local as it is, and a recipe that quotes it would too.
tilde_of = $(filter ~%,$(firstword $(subst /, ,$(filter ~%,$(firstword $(1))))))
home_of = $(or $(wildcard $(1)),$(error $(1) is not a home folder))
expand_tilde = $(if $(tilde_of),$(call home_of,$(tilde_of))$(patsubst $(tilde_of)%,%,$(1)),$(1))

LANESMITH_TOOLS ?= $(HOME)/.local/share/lanesmith
override LANESMITH_TOOLS := $(call expand_tilde,$(LANESMITH_TOOLS))
export LANESMITH_TOOLS

# Where apt could not serve, scripts/setup has installed environment.yml.
ENVIRONMENT := $(shell test ! -e "$(LANESMITH_TOOLS)/conda" || \
  LANESMITH_TOOLS="$(LANESMITH_TOOLS)" scripts/setup environment)
ifneq ($(ENVIRONMENT),)
  CC := $(if $(filter default,$(origin CC)),$(ENVIRONMENT)/bin/gcc,$(CC))
  AR := $(ENVIRONMENT)/bin/gcc-ar
  # After the C library's, whose iconv.h it would hide.
  override CPPFLAGS += -idirafter $(ENVIRONMENT)/include
  override LDFLAGS += -L$(ENVIRONMENT)/lib
endif

LLVM_CONFIG ?= $(wildcard $(or $(ENVIRONMENT),/usr/lib/llvm-22)/bin/llvm-config)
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
  # conda-forge has no static jansson, so the shared one travels with the program.
  BUNDLED := $(if $(ENVIRONMENT),$(BUILD)/libjansson.so.4)
  # Our library comes again for libelf_search.c.
  LIBS := -static-libgcc -Wl,-Bstatic $(filter-out $(if $(BUNDLED),-ljansson),$(LIBS)) -lz \
    $(BUILD)/liblanesmith.a -Wl,-Bdynamic -pthread \
    $(if $(BUNDLED),-ljansson -Xlinker -rpath='$$ORIGIN:$$ORIGIN/../lib/lanesmith')
else ifneq ($(ENVIRONMENT),)
  LIBS += -Wl,-rpath,$(ENVIRONMENT)/lib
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
  ifeq ($(if $(ENVIRONMENT),$(ENVIRONMENT)/bin/llvm-config),$(LLVM_CONFIG))
    LLVM_LIBDIR := $(ENVIRONMENT)/lib
  else
    LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir)
    DIALECT += -isystem $(shell $(LLVM_CONFIG) --includedir)
  endif
  DIALECT += -DLANESMITH_LLVM_LIBDIR='"$(LLVM_LIBDIR)"'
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

.PHONY: all portable fuzz setup-and-build latest-compilers bench clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/lanesmith

$(BUILD)/lanesmith: $(call objects,cli/main.c) $(LIBRARY) | $(BUNDLED)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/%.so.4: $(ENVIRONMENT)/lib/%.so.4
	@install -D $< $@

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

# The downloads overlap the build, in a job of their own.
fuzz:
	+@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(($(JOBS) + 1))) \
	  setup-and-build latest-compilers
	build/lanesmith fuzz --time 1m

setup-and-build:
	@scripts/setup build
	+@$(SUBMAKE) all

latest-compilers:
	@scripts/setup latest >/dev/null || echo "make: going on with the compilers that are installed" >&2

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
