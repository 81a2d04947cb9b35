# Formatting, clang-tidy, shellcheck, the order of the layers and the manual's links.
# ONLY=PATH... narrows the C files.

C_FILES := $(sort $(shell find $(LAYERS) tests \( -name '*.[ch]' -o -name '*.cpp' \) -not -path '*/data/*'))
LINTED := $(if $(filter tests,$(ONLY)),$(C_FILES),$(filter $(addsuffix %,$(ONLY)),$(C_FILES)))
SHELL_SCRIPTS = $(shell grep -rlE --exclude='*.test' '^.!.*\b(ba)?sh$$' .ci scripts tests) $(wildcard scripts/installers/*.sh)

# Interpreters have so many paths that the default budget costs several seconds for each function.
ANALYSER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=15000

.PHONY: lint lint-checks format

lint:
	@scripts/setup test
	+@$(SUBMAKE) -k lint-checks

lint-checks: $(patsubst %.c,build/lint/%.ok,$(filter %.c,$(LINTED)))
	@clang-format-14 --dry-run --Werror $(LINTED)
	@shellcheck -x $(SHELL_SCRIPTS)
	@scripts/check-layers
	@scripts/check-links

format:
	@clang-format-14 -i $(LINTED)

build/lint/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "tidy $<"
	@clang-tidy-14 --quiet $< -- $(DIALECT) $(TEST_INCLUDES) -DTEST_BUILD='"build"' $(WARNINGS) \
	  $(ANALYSER_BUDGET) -fno-caret-diagnostics -Wp,-MMD,$(@:.ok=.d) -Wp,-MT,$@ -Wp,-MP
	@touch $@

-include $(shell find build/lint -name '*.d' 2>/dev/null)
