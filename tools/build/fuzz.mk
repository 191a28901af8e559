# make fuzz. Each file tests/fuzz/NAME.c is a libFuzzer program, built by the main Makefile run again with clang.

FUZZ_NAMES := $(sort $(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZERS ?= $(FUZZ_NAMES)
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_COVERAGE_BUILD := $(BUILD)/fuzz-coverage

# ---- Within such a build ----

FUZZ_OBJECTS := $(call objects,tests/fuzz/harness tests/support tools/games/arena)
# tests/fuzz/harness/confinement.c stands in front of these.
CONFINED := open_link keys_read_file udp_parse_address

$(BUILD)/obj/fuzz.a: $(FUZZ_OBJECTS)

$(FUZZ_NAMES:%=$(BUILD)/fuzzers/%): $(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o \
		$(addprefix $(BUILD)/obj/tests/fuzz/harness/,entry.o confinement.o) \
		$(LIBRARY_OBJECTS) $(BUILD)/obj/fuzz.a $(BUILD)/obj/support.a
	@mkdir -p $(@D) && echo "link     $@"
	@$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $(CONFINED:%=-Wl,--wrap=%) $(LIBRARIES) -lcmocka

ifneq ($(findstring fuzzer,$(SANITIZE)),)
# Outside the parsers, watching the operands of comparisons would take half of the time and suggest no new input.
UNWATCHED := box2d/% proto/game/% proto/wire/packer% client/thin/% server/stream/% tools/games/% tests/%
$(addprefix $(BUILD)/obj/,$(UNWATCHED)): private COMMON += -fno-sanitize-coverage=trace-cmp
# ENet works out addresses from null pointers, which it then does not follow. ASan would still see it if it did.
$(BUILD)/obj/enet/%.o: CFLAGS += -fno-sanitize=null,object-size,pointer-overflow
endif

# ---- Commands ----

fuzzers_in = $(FUZZERS:%=$(1)/fuzzers/%) BUILD=$(1) CC=clang CXX=clang++

.PHONY: fuzz fuzz-coverage fuzz-tools
fuzz-tools:
	$(foreach name,$(filter-out $(FUZZ_NAMES),$(FUZZERS)),$(error there is no fuzzer "$(name)"; there are: $(FUZZ_NAMES)))
	@tools/build/install-packages.sh clang libclang-rt-dev llvm

fuzz: fuzz-tools
	@[ -d $(FUZZ_BUILD) ] || echo "build    the fuzzers, in $(FUZZ_BUILD)"
	@$(MAKE) $(call fuzzers_in,$(FUZZ_BUILD)) OPTIMIZE='-O1 -g' SANITIZE='-fno-omit-frame-pointer \
		-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all' >/dev/null
	@tests/fuzz/run.sh $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZERS)

fuzz-coverage: fuzz-tools
	@$(MAKE) $(call fuzzers_in,$(FUZZ_COVERAGE_BUILD)) OPTIMIZE=-O0 \
		SANITIZE='-fprofile-instr-generate -fcoverage-mapping' >/dev/null
	@tests/fuzz/coverage.sh $(FUZZ_COVERAGE_BUILD) $(FUZZ_BUILD) $(FUZZERS)
