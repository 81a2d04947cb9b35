# Unit tests: each tests/**/test_NAME.c is a cmocka program. It is linked with the other C
# files of tests/, as needed. NAME_standin.c is a library that stands in for a GPU driver.
# NAME.cpp wraps a C++ header for the one test that lists it below.
# Command tests: each tests/**/NAME.test is run by lit. One that says `REQUIRES: long` runs only
# under test-long, or when ONLY narrows the tests.

include scripts/installers/pins.conf
PINNED_CUDA := $(LANESMITH_TOOLS)/cuda-$(PINNED_CUDA_VERSION)
PINNED_LLVM := /usr/lib/llvm-$(PINNED_LLVM_MAJOR)
TEST_INCLUDES := -isystem $(PINNED_CUDA)/include

ONLY ?= tests
TEST_SOURCES := $(sort $(shell find tests -name '*.c' -not -path '*/data/*' -not -path 'tests/fuzz/*'))
UNIT_SOURCES := $(foreach source,$(TEST_SOURCES),$(if $(filter test_%,$(notdir $(source))),$(source)))
STANDIN_SOURCES := $(filter %_standin.c,$(TEST_SOURCES))
STANDIN_FOLDER := tests/runners/standin
FAKE_GPU_SOURCES := $(wildcard $(STANDIN_FOLDER)/fake_*.c)
SUPPORT_SOURCES := $(filter-out $(UNIT_SOURCES) $(STANDIN_FOLDER)/%,$(TEST_SOURCES))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter $(addsuffix %,$(ONLY)),$(UNIT_SOURCES)))
STANDINS := $(patsubst %.c,$(BUILD)/%.so,$(STANDIN_SOURCES))
STANDIN_EMULATOR := $(BUILD)/$(STANDIN_FOLDER)/standin_emulator
SUPPORT := $(BUILD)/libtestsupport.a

.PHONY: test test-long test-sanitized unit-tests command-tests

test:
	@scripts/setup test
	+@$(SUBMAKE) unit-tests
	+@$(SUBMAKE) command-tests
	+@$(if $(filter release-tests,$(FLAVOUR)-$(ONLY)),$(SUBMAKE) fuzz-tests)

test-long:
	@scripts/setup test
	+@$(SUBMAKE) command-tests ONLY="$$(grep -rlx 'REQUIRES: long' tests | xargs)"

test-sanitized:
	+@$(SUBMAKE) FLAVOUR=sanitized test
	+@$(if $(filter tests,$(ONLY)),$(SUBMAKE) FLAVOUR=sanitized test-long)

unit-tests: $(UNIT_TESTS) $(STANDINS)
	@scripts/with-pins scripts/run-unit-tests $(JOBS) $(UNIT_TESTS)

command-tests: $(BUILD)/lanesmith $(STANDINS) $(STANDIN_EMULATOR)
	@scripts/with-pins lit -j$(JOBS) -sv --no-progress-bar -Dbuild=$(BUILD) \
	  -Dlong=$(if $(filter tests,$(ONLY)),,yes) $(ONLY)

$(BUILD)/obj/tests/%.o: EXTRA_INCLUDES := $(TEST_INCLUDES) -DTEST_BUILD='"$(BUILD)"'

$(SUPPORT): $(call objects,$(SUPPORT_SOURCES))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/tests/core/numeric/test_float_cuda: $(BUILD)/obj/tests/core/numeric/cuda_conversions.o

$(BUILD)/obj/tests/%.o: tests/%.cpp $(BUILD)/flags.txt
	@mkdir -p $(@D)
	@echo "c++ $<"
	@$(CXX) -I. $(TEST_INCLUDES) -Wall -Wextra -Werror -fno-exceptions $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/$(STANDIN_FOLDER)/%.o: EXTRA_INCLUDES := $(TEST_INCLUDES) -fPIC

$(BUILD)/tests/%_standin.so: $(BUILD)/obj/tests/%_standin.o $(call objects,$(FAKE_GPU_SOURCES))
	@mkdir -p $(@D)
	@$(LINK) -shared -o $@ $^

# This one is preloaded into compilers too, which a sanitizer would crash.
$(BUILD)/$(STANDIN_FOLDER)/gvisor_standin.so: $(STANDIN_FOLDER)/gvisor_standin.c
	@mkdir -p $(@D)
	@$(CC) $(DIALECT) $(WARNINGS) $(CFLAGS) -fPIC -shared -o $@ $<

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $(filter %.o,$^) $(filter-out %.o,$^) -Wl,--as-needed -lcmocka -lmpfr -lgmp $(LIBS)

include tests/fuzz/fuzz.mk
