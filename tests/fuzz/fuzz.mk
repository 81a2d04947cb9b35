# libFuzzer targets for the readers. Only a target's own readers are compiled again, with coverage,
# ASan and UBSan; what they call comes from the ordinary library.

FUZZ_CC ?= $(PINNED_LLVM)/bin/clang
FUZZ_BUILD := build/fuzz
# Enums are how C17 names its constants, so they meet floats.
FUZZ_FLAGS := -O1 -g1 -Wno-enum-float-conversion -fsanitize=fuzzer,address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all -DLANESMITH_SANITIZED
READERS ?= source ptx launch npy listing binary campaign

fuzz_shared := core/base/arena.c core/base/error.c core/base/list.c core/base/map.c core/base/text.c
fuzz_source := $(addprefix core/kernel_file/,comments.c decode.c kind.c markdown.c parts.c run_lines.c)
fuzz_ptx := core/kernel_file/decode.c core/program/program.c core/ptx/reader/*.c core/ptx/printer/*.c \
  core/ptx/table.c core/ptx/suffix.c core/ptx/operand.c core/ptx/selector.c core/ptx/naming.c
fuzz_launch := core/program/launch*.c core/program/arg_text.c core/program/arch.c runners/target.c
fuzz_npy := core/program/npy.c
fuzz_listing := runners/machine/listing/*.c reducer/localize/bisect/static_slice.c \
  $(addprefix runners/emulators/,*/assembly.c sass/decode/*.c amdgpu/ops/vector_modifiers.c) \
  $(addprefix runners/emulators/amdgpu/decode/,decoder.c syntax.c uses.c)
fuzz_binary := $(addprefix runners/machine/,fatbin.c cubin_facts.c elf.c) core/kernel_file/ptx_link.c \
  core/program/cxx_name.c $(addprefix oracle/input/,binary.c triton_signature.c)
fuzz_campaign := core/base/json.c campaign/store/*.c campaign/view/*.c campaign/triage/bug_signature.c

define fuzzer_rule
$(FUZZ_BUILD)/$(1): $(patsubst %.c,$(FUZZ_BUILD)/obj/%.o, \
  tests/fuzz/fuzz_$(1).c $(fuzz_shared) $(wildcard $(fuzz_$(1)))) $(LIBRARY)
	@echo "link $$@"
	@$(FUZZ_CC) $(FUZZ_FLAGS) -fuse-ld=lld -o $$@ $$^ $(LIBS)
endef
$(foreach reader,$(READERS),$(eval $(call fuzzer_rule,$(reader))))

$(FUZZ_BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "cc $< for libFuzzer"
	@$(FUZZ_CC) $(DIALECT) $(WARNINGS) $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

.PHONY: fuzz-tests
fuzz-tests: $(BUILD)/lanesmith $(addprefix $(FUZZ_BUILD)/,$(READERS))
	@scripts/with-pins tests/fuzz/run $(if $(FUZZ_SECONDS),--seconds $(FUZZ_SECONDS)) $(READERS)

-include $(shell find $(FUZZ_BUILD)/obj -name '*.d' 2>/dev/null)
