# make test-platforms. Each build is the main Makefile run again, with another compiler and into a folder of its own.

# ---- Portable programs: one for each folder in tests/platforms ----

PORTABLE_NAMES := $(notdir $(patsubst %/,%,$(wildcard tests/platforms/*/)))
PORTABLE_PROGRAMS := $(PORTABLE_NAMES:%=$(BUILD)/portable/%$(EXE))
PORTABLE_OBJECTS := $(filter $(addprefix $(BUILD)/obj/,box2d/% proto/game/% proto/wire/% proto/record/%),$(LIBRARY_OBJECTS)) \
	$(call objects,tools/games/arena)
PORTABLE_LIBRARIES = $(or $(CROSS_LIBRARIES),$(MSGPACK) -lzstd) -lm

$(BUILD)/obj/portable.a: $(PORTABLE_OBJECTS)

$(foreach name,$(PORTABLE_NAMES),$(eval $(BUILD)/portable/$(name)$(EXE): $(call objects,tests/platforms/$(name))))
$(BUILD)/portable/match$(EXE): $(BUILD)/obj/tests/platforms/golden/host_mode.o
$(PORTABLE_PROGRAMS): $(BUILD)/obj/portable.a $(CROSS_LIBRARIES) tools/build/platforms.mk
	@mkdir -p $(@D)
	@$(CC) $(OPTIMIZE) $(SANITIZE) $(LDFLAGS) -o $@ $(filter %.o,$^) $(BUILD)/obj/portable.a $(PORTABLE_LIBRARIES)

.PHONY: portable
portable: $(PORTABLE_PROGRAMS)

$(BUILD)/tests/physics/golden_test: $(filter-out %/main.o,$(call objects,tests/platforms/golden))

# ---- The libraries that Debian builds only for this machine ----

CROSS_DEPS := $(DEPS)/cross
CROSS_INCLUDES := $(addprefix -isystem$(CROSS_DEPS)/,include msgpack-c/include libzstd/lib)

# xxHash is one header. msgpack-c's own build would fill in the byte order, which is the same on all our platforms.
$(CROSS_DEPS)/ready: tools/build/fetch-sources.sh
	@tools/build/fetch-sources.sh $(CROSS_DEPS) libzstd msgpack-c
	@mkdir -p $(CROSS_DEPS)/include
	@cp "$$(pkg-config --variable=includedir libxxhash)/xxhash.h" $(CROSS_DEPS)/include
	@for header in sysdep.h pack_template.h; do \
		sed 's/@MSGPACK_ENDIAN_BIG_BYTE@/0/; s/@MSGPACK_ENDIAN_LITTLE_BYTE@/1/' \
			$(CROSS_DEPS)/msgpack-c/cmake/$$header.in >$(CROSS_DEPS)/msgpack-c/include/msgpack/$$header || exit; \
	done
	@touch $@

CROSS_SOURCES := $(wildcard $(patsubst %,$(CROSS_DEPS)/%/*.c,msgpack-c/src libzstd/lib/common libzstd/lib/*compress))
$(BUILD)/obj/cross.a: $(CROSS_SOURCES:$(CROSS_DEPS)/%.c=$(BUILD)/obj/cross/%.o)

$(BUILD)/obj/cross/%.o: $(CROSS_DEPS)/ready
	@mkdir -p $(@D)
	@$(CC) -O1 -w -DZSTD_DISABLE_ASM -DZSTD_TRACE=0 $(CROSS_INCLUDES) -c -o $@ $(CROSS_DEPS)/$*.c

# ---- The builds, each named PLATFORM-OPTIMIZATION. tests/platforms/run.sh knows how to run each platform. ----

BUILDS ?= gcc-O0 $(foreach platform,clang aarch64 windows wasm,$(platform)-O0 $(platform)-O3)
CROSS_PLATFORMS := aarch64 windows wasm

gcc_TOOLS := CC=gcc CXX=g++
clang_TOOLS := CC=clang CXX=clang++
clang_PACKAGES := clang

gnu_tools = CC=$(1)-gcc CXX=$(1)-g++ AR=$(1)-ar LDFLAGS=-static
aarch64_TOOLS := $(call gnu_tools,aarch64-linux-gnu)
aarch64_PACKAGES := gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
windows_TOOLS := $(call gnu_tools,x86_64-w64-mingw32) EXE=.exe
windows_PACKAGES := gcc-mingw-w64-x86-64-win32 g++-mingw-w64-x86-64-win32 wine wine64

# The programs get real files and an exit status. Compiling up front avoids fetch(), which in node reads no files.
# A node that is not Debian's has to be told where emscripten's modules are.
# emscripten 3.1.6's gmtime_r calls malloc from JavaScript, but does not export it.
wasm_TOOLS := CC=emcc CXX=em++ AR=emar EXE=.js NODE_PATH=/usr/share/nodejs \
	LDFLAGS='-sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1MB -sWASM_ASYNC_COMPILATION=0 \
	-sEXPORTED_FUNCTIONS=_main,_malloc'
wasm_PACKAGES := emscripten nodejs
# So that WebAssembly is checked both with its vectors and without.
wasm-O3_FLAGS := -msimd128

platform_of = $(firstword $(subst -, ,$(1)))
level_of = -$(lastword $(subst -, ,$(1)))
libraries_of = $(BUILD)/platforms/$(1)/obj/cross.a
cross_settings = $(if $(filter $(CROSS_PLATFORMS),$(1)),\
	CROSS_LIBRARIES=$(call libraries_of,$(1)) CFLAGS='$(CROSS_INCLUDES)')

.PHONY: test-platforms golden-hash platform-packages $(BUILDS:%=platform/%) $(CROSS_PLATFORMS:%=libraries/%)

platform-packages:
	@tools/build/install-packages.sh $(sort $(foreach build,$(BUILDS),$($(call platform_of,$(build))_PACKAGES)))

$(CROSS_PLATFORMS:%=libraries/%): libraries/%: platform-packages $(CROSS_DEPS)/ready
	@$(MAKE) -s $(call libraries_of,$*) BUILD=$(BUILD)/platforms/$* $($*_TOOLS)

$(foreach platform,$(CROSS_PLATFORMS),\
	$(eval $(filter platform/$(platform)-%,$(BUILDS:%=platform/%)): libraries/$(platform)))

$(BUILDS:%=platform/%): platform/%: platform-packages
	@[ -d $(BUILD)/platforms/$* ] || echo "build    $*"
	@$(MAKE) -s portable BUILD=$(BUILD)/platforms/$* OPTIMIZE='$(call level_of,$*) $($*_FLAGS)' \
		$($(call platform_of,$*)_TOOLS) $(call cross_settings,$(call platform_of,$*)) >/dev/null

test-platforms: portable $(BUILD)/bin/retick $(BUILD)/lib/retick/arena.so $(BUILDS:%=platform/%)
	@export BUILD=$(BUILD); status=0; for check in golden recordings; do \
		tests/platforms/check-$$check.sh $(BUILDS) || status=1; \
	done; exit $$status

golden-hash: $(BUILD)/portable/golden
	@$< >$<.txt
	@sed -n '$$s/.* //p' $<.txt | tee tests/platforms/golden/hash.txt
