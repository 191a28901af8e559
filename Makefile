# make            the daemon, the command line, the libraries and the bundled games, under build/
# make run        a daemon on loopback with a few bots, until Ctrl-C
# make play       play against bots in a window; GAME=football and SERVER=HOST:PORT choose what;  make test-play  tests it
# make install    under PREFIX, which is /usr/local;  make uninstall  takes it away;  make deb  makes a Debian package
# make windows    the library as a DLL;  make test-windows  plays with it under wine
# make test       the tests;  make sanitize  runs them under ASan and UBSan
# make test-namespaces   the real daemon and bots in two network namespaces, with a bad link between them
# make test-pages  the dashboard and the pages that diff and replay write, in Chromium
# make test-install  installs from a clone and from the Debian package, and builds a game against each
# make test-kills  a hundred kills of a loaded daemon;  make test-leaks  twenty minutes of matches coming and going
# make test-races  steps on several threads, under ThreadSanitizer
# make soak       a thousand random matches under random faults
# make test-platforms  one golden hash on other compilers, processors and systems
# make fuzz       libFuzzer on every parser, for ten minutes each
# make lint       clang-format and clang-tidy;  make format  rewrites the sources
# make bench      the physics benchmark

BUILD ?= build
DEPS ?= build/deps
OPTIMIZE ?= -O3 -g
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

PACKAGES := gcc g++ libc6-dev pkg-config xz-utils libuv1-dev 'libmsgpack-c-dev|libmsgpack-dev' libxxhash-dev \
	libsodium-dev libjansson-dev libexpat1-dev zlib1g-dev libzstd-dev libmicrohttpd-dev \
	'libcurl4-openssl-dev|libcurl4-gnutls-dev' libinih-dev libsystemd-dev

# Make builds this first and starts again, so that everything below finds its dependencies in place.
$(DEPS)/ready.mk: Makefile tools/build/fetch-sources.sh
	@tools/build/install-packages.sh $(PACKAGES)
	@[ $(DEPS)/enet -nt tools/build/fetch-sources.sh ] || tools/build/fetch-sources.sh $(DEPS) box2d enet
	@echo "MSGPACK := $$(pkg-config --libs msgpack-c 2>/dev/null || pkg-config --libs msgpack)" >$@
ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
include $(DEPS)/ready.mk
endif

# ---- Flags ----

TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)

# Fused multiply-add would round differently from one processor to the next. For WebAssembly, clang 14 miscompiles the
# vectors that it makes out of scalar code.
EXACT_FLOATS := -ffp-contract=off -fno-math-errno $(if $(findstring wasm,$(TARGET)),-fno-slp-vectorize)
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 -Wundef -Wvla $(if $(STRICT),-Werror)
PUBLIC_INCLUDES := -Ibox2d/include -Iproto/include -Iclient/include -Iserver/include
# Only Windows tells a DLL from its users, and both from a static build: see RTK_API.
LINKAGE := -DRTK_STATIC_LIBRARY
COMMON := $(OPTIMIZE) $(SANITIZE) $(EXACT_FLOATS) $(LINKAGE) -fPIC -fvisibility=hidden -ffunction-sections -MMD -MP
C_LANGUAGE := -std=c17 -D_GNU_SOURCE -I. $(PUBLIC_INCLUDES) -isystem $(DEPS)/enet/include
CXX_LANGUAGE := -std=c++17 -DNDEBUG -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-sized-deallocation \
	-fno-access-control -I. -Ibox2d/glue $(PUBLIC_INCLUDES) -isystem $(DEPS)/box2d/include -isystem $(DEPS)/box2d/src
C_FLAGS = $(C_LANGUAGE) $(COMMON) $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes $(CFLAGS)
# Game modules find the rtk_ functions in the program that loads them.
LINK = $(CC) $(OPTIMIZE) $(SANITIZE) -rdynamic -Wl,--gc-sections $(LDFLAGS) -o $@ $(filter %.o %.a,$^)
LIBRARIES = -Wl,--as-needed $(MSGPACK) -lsodium -ljansson -lexpat -lz -lzstd -luv -lmicrohttpd -lcurl -linih -lsystemd -lm

# On Windows gcc aligns the stack to 16 bytes only, which is too little for aligned moves of wider vectors.
UNALIGNED_MOVES := -Wa,-muse-unaligned-vector-move
WIDE_STACK := $(if $(findstring mingw,$(TARGET)),$(UNALIGNED_MOVES))
LANES_4 :=
LANES_8 := -mavx2 $(WIDE_STACK)
LANES_16 := -mavx512f -mavx512dq -mavx512vl $(WIDE_STACK)
WIDTHS = 4 $(if $(findstring x86_64,$(TARGET)),8 16)

# ---- What is built from what ----

sources = $(sort $(shell find $(1) -name '*.c' -o -name '*.cpp'))
OTHER_SYSTEM := $(if $(findstring mingw,$(TARGET)),%_posix.c,%_windows.c)
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(filter-out $(OTHER_SYSTEM),$(call sources,$(1)))))

LIBRARY_OBJECTS := $(filter-out %/solver_lanes.o %/stock.o,$(call objects,box2d proto client)) \
	$(WIDTHS:%=$(BUILD)/obj/box2d/step/solver_lanes_%.o) \
	$(patsubst %,$(BUILD)/obj/enet/%.o,host list packet peer protocol)
SUPPORT_OBJECTS := $(filter-out %/main.o,$(call objects,server box2d/stock tools/bench tools/inspect tools/pages tools/sim))
GAME_NAMES := $(patsubst tools/games/%/,%,$(wildcard tools/games/*/))
GAMES := $(GAME_NAMES:%=$(BUILD)/lib/retick/%.so)
TEST_GAMES := $(patsubst tests/games/%.c,$(BUILD)/tests/games/%.so,$(wildcard tests/games/*.c))
TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(sort $(wildcard tests/*/*_test.c)))
PROGRAMS := $(BUILD)/bin/retickd $(BUILD)/bin/retick

.PHONY: all run test test-namespaces test-pages test-kills test-leaks test-races soak sanitize bench lint format clean
all: $(PROGRAMS) $(GAMES) sdk

$(BUILD)/obj/support.a: $(SUPPORT_OBJECTS)
$(BUILD)/%.a:
	@mkdir -p $(@D) && rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/bin/retickd: $(BUILD)/obj/server/daemon/main.o $(LIBRARY_OBJECTS) $(BUILD)/obj/support.a
$(BUILD)/bin/retick: $(call objects,tools/cli) $(LIBRARY_OBJECTS) $(BUILD)/obj/support.a
$(PROGRAMS):
	@mkdir -p $(@D) && echo "link     $@"
	@$(LINK) $(LIBRARIES)

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/%_test.o $(call objects,tests/support) $(LIBRARY_OBJECTS) $(BUILD)/obj/support.a
	@mkdir -p $(@D)
	@$(LINK) $(LIBRARIES) -lcmocka

# Only the tests need cmocka.
$(call objects,tests/support) $(TESTS:$(BUILD)/%=$(BUILD)/obj/%.o): | $(DEPS)/cmocka
$(DEPS)/cmocka:
	@tools/build/install-packages.sh libcmocka-dev && touch $@

# A bundled game is a folder, and a test's game is one file.
$(foreach game,$(GAME_NAMES),$(eval $(BUILD)/lib/retick/$(game).so: $(call objects,tools/games/$(game))))
$(TEST_GAMES): $(BUILD)/tests/games/%.so: $(BUILD)/obj/tests/games/%.o
$(GAMES) $(TEST_GAMES):
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) -shared $(LDFLAGS) -o $@ $^ -lm

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D) && echo "compile  $<"
	@$(CC) $(C_FLAGS) -c -o $@ $<

$(WIDTHS:%=$(BUILD)/obj/box2d/step/solver_lanes_%.o): $(BUILD)/obj/box2d/step/solver_lanes_%.o: box2d/step/solver_lanes.c Makefile
	@mkdir -p $(@D) && echo "compile  $< for $* lanes"
	@$(CC) $(C_FLAGS) -DLANES=$* $(LANES_$*) -c -o $@ $<

# Recordings name the commit. The file is rewritten only when that changes, so that nothing is rebuilt otherwise.
REVISION := $(shell [ -e .git ] && git describe --always --dirty --abbrev=10 2>/dev/null || echo unknown)
$(shell mkdir -p $(BUILD) && { [ "$$(cat $(BUILD)/revision 2>/dev/null)" = '$(REVISION)' ] || echo '$(REVISION)' >$(BUILD)/revision; })
$(BUILD)/obj/proto/record/build.o: $(BUILD)/revision
$(BUILD)/obj/proto/record/build.o: C_FLAGS += -DRTK_REVISION='"$(REVISION)"'

# The compiler does not list what the assembler includes.
$(BUILD)/obj/tools/pages/page_file.o: $(wildcard $(addprefix tools/pages/*.,html css js))
$(BUILD)/obj/server/pages/template.o: $(wildcard $(addprefix server/pages/*.,css js))

# Its loops are too short to gain from vectors. The stock baseline keeps the usual flags.
$(BUILD)/obj/box2d/glue/glue.o: CXXFLAGS += -fno-tree-vectorize

$(BUILD)/obj/%.o: %.cpp Makefile $(DEPS)/ready.mk
	@mkdir -p $(@D) && echo "compile  $< with Box2D"
	@$(CXX) $(CXX_LANGUAGE) $(COMMON) -fno-sanitize=vptr $(WARNINGS) $(CXXFLAGS) -c -o $@ $<

$(BUILD)/obj/enet/%.o: $(DEPS)/ready.mk Makefile
	@mkdir -p $(@D) && echo "compile  ENet's $*.c"
	@$(CC) $(COMMON) -I$(DEPS)/enet/include -w -fno-sanitize=shift $(CFLAGS) -c -o $@ $(DEPS)/enet/$*.c

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

include tools/build/games.mk
include tools/build/library.mk
include tools/build/install.mk
include tools/build/platforms.mk
include tools/build/dashboard.mk
include tools/build/windows.mk
include tools/build/play.mk
include tools/build/sdk.mk
include tools/build/fuzz.mk

# ---- Commands ----

run: all
	@tools/run.sh $(BUILD)/bin

test: all $(TESTS) $(TEST_GAMES) $(DEPS)/bin/promtool
	@PATH="$(abspath $(DEPS))/bin:$$PATH" tests/run.sh $(TESTS)

$(DEPS)/bin/promtool:
	@tools/build/fetch-promtool.sh $(@D)

test-namespaces: all
	@tools/build/install-packages.sh iproute2 util-linux jq
	@tests/namespaces.sh $(BUILD)/bin

test-pages: $(BUILD)/bin/retick $(GAMES)
	@tools/build/install-packages.sh chromium nodejs fonts-dejavu-core
	@node tests/pages/browser_test.mjs $(BUILD)/bin/retick

ENDURANCE = $(BUILD)/tests/daemon/endurance_test
test-kills: all $(ENDURANCE) $(TEST_GAMES)
	@KILLS=100 ONLY='*kills*' $(ENDURANCE)

test-leaks: all $(ENDURANCE) $(TEST_GAMES)
	@CHURN_SECONDS=1200 ONLY='*flat*' $(ENDURANCE)

soak: $(BUILD)/tests/net/soak_test
	@SEEDS=1000 $<

sanitize:
	@$(MAKE) test BUILD=build/sanitize OPTIMIZE='-O1 -g' \
		SANITIZE='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer'

test-races:
	@$(MAKE) build/races/tests/physics/threads_test BUILD=build/races OPTIMIZE='-O1 -g' SANITIZE=-fsanitize=thread
	@setarch -R build/races/tests/physics/threads_test

bench: all
	@$(BUILD)/bin/retick bench physics

OUR_FOLDERS := box2d proto server client tools tests
OUR_CODE = $(call sources,$(OUR_FOLDERS)) $(shell find $(OUR_FOLDERS) -name '*.h')

.PHONY: lint-tools lint-format
lint-tools:
	@tools/build/install-packages.sh clang-format clang-tidy libcmocka-dev mingw-w64-x86-64-dev

format: lint-tools
	@clang-format -i $(OUR_CODE)

lint: lint-format $(addprefix tidy/,$(call sources,$(OUR_FOLDERS)))

lint-format: lint-tools
	@clang-format --dry-run --Werror $(OUR_CODE)

tidy/%: lint-tools
	@echo "tidy     $*"
	@clang-tidy --quiet $* -- $(if $(filter %.cpp,$*),$(CXX_LANGUAGE),$(C_LANGUAGE)) -fno-caret-diagnostics \
		$(if $(filter %_windows.c,$*),--target=$(WINDOWS_HOST) -isystem /usr/$(WINDOWS_HOST)/include)

clean:
	rm -rf build
