# The SDK: libretick and libretick-host, with their headers and package files. The build folder is laid out as an
# installation is, so a game builds against either.

VERSION := $(shell sed -n 's/.*define RTK_VERSION "\(.*\)"/\1/p' box2d/include/retick/base.h)
# Until 1.0, each minor version may change the ABI.
ABI_VERSION := $(basename $(VERSION))
OBJCOPY ?= objcopy

LIBRARY_NAMES := retick retick-host
retick_NEEDS := $(strip $(MSGPACK)) -lsodium -lzstd -lm
retick-host_NEEDS := -ljansson -lexpat -lz -lpthread $(retick_NEEDS)

# ---- The libraries ----

# Each is first made into one object, in which every name but rtk_* can be made local. Its section groups go too: they
# are known by name, so a game's linker would otherwise merge our inline functions and vtables with the game's own.
$(BUILD)/obj/retick.o: $(LIBRARY_OBJECTS)
$(BUILD)/obj/retick-host.o: $(LIBRARY_OBJECTS) $(call objects,server/host) $(BUILD)/obj/support.a
$(LIBRARY_NAMES:%=$(BUILD)/obj/%.o): tools/build/library.mk
	@$(CC) -r -nostdlib -Wl,--force-group-allocation -o $@ $(filter %.o %.a,$^)
	@$(OBJCOPY) --wildcard --keep-global-symbol='rtk_*' $@

$(LIBRARY_NAMES:%=$(BUILD)/lib/lib%.a): $(BUILD)/lib/lib%.a: $(BUILD)/obj/%.o

$(LIBRARY_NAMES:%=$(BUILD)/lib/lib%.so): $(BUILD)/lib/lib%.so: $(BUILD)/obj/%.o
	@mkdir -p $(@D) && echo "link     $@"
	@$(CC) $(SANITIZE) -shared -Wl,-soname,$(@F).$(ABI_VERSION),-z,defs,-z,now,-Bsymbolic-functions,--gc-sections $(LDFLAGS) \
		-o $@.$(VERSION) $< -Wl,--as-needed $($*_NEEDS)
	@ln -sf $(@F).$(VERSION) $@.$(ABI_VERSION) && ln -sf $(@F).$(ABI_VERSION) $@

# ---- Headers and package files ----

PUBLIC_HEADERS := $(wildcard $(PUBLIC_INCLUDES:-I%=%/retick/*.h))
SDK_HEADERS := $(addprefix $(BUILD)/include/retick/,$(notdir $(PUBLIC_HEADERS)))

$(foreach header,$(PUBLIC_HEADERS),$(eval $(BUILD)/include/retick/$(notdir $(header)): $(header)))
$(SDK_HEADERS):
	@mkdir -p $(@D) && cp $< $@

GAME_FLOATS := -ffp-contract=off
FILL_IN = sed -e 's|@VERSION@|$(VERSION)|g; s|@ABI_VERSION@|$(ABI_VERSION)|g; s|@GAME_FLOATS@|$(GAME_FLOATS)|g' \
	-e 's|@CLIENT_NEEDS@|$(retick_NEEDS)|; s|@HOST_NEEDS@|$(retick-host_NEEDS)|'
PACKAGE_INPUTS := tools/build/library.mk box2d/include/retick/base.h $(DEPS)/ready.mk

PKG_CONFIG_NAMES := retick-game $(LIBRARY_NAMES) $(LIBRARY_NAMES:%=%-static)
PKG_CONFIG_FILES := $(PKG_CONFIG_NAMES:%=$(BUILD)/lib/pkgconfig/%.pc)
CMAKE_FILES := $(addprefix $(BUILD)/lib/cmake/retick/,retick-config.cmake retick-config-version.cmake)

$(PKG_CONFIG_FILES): $(BUILD)/lib/pkgconfig/%: tools/package/common.pc.in tools/package/%.in $(PACKAGE_INPUTS)
	@mkdir -p $(@D) && $(FILL_IN) $(filter %.in,$^) >$@

$(CMAKE_FILES): $(BUILD)/lib/cmake/retick/%: tools/package/%.in $(PACKAGE_INPUTS)
	@mkdir -p $(@D) && $(FILL_IN) $< >$@

SDK := $(foreach name,$(LIBRARY_NAMES),$(BUILD)/lib/lib$(name).a $(BUILD)/lib/lib$(name).so) \
	$(SDK_HEADERS) $(PKG_CONFIG_FILES) $(CMAKE_FILES)

.PHONY: sdk
sdk: $(SDK)

# The compiler does not list what the assembler includes.
$(BUILD)/obj/tools/cli/new.o: $(wildcard tools/starter/* tools/starter/.gitignore)

# ---- Programs that link the SDK as a game would, for tests/library/linking_test.c ----

LINKED := $(BUILD)/tests/library
sdk_flags = $$(PKG_CONFIG_PATH=$(BUILD)/lib/pkgconfig pkg-config --libs $(1)) -Wl,-rpath,'$$ORIGIN/../../lib'
LINK_AS_GAME = mkdir -p $(@D) && $(1) $(SANITIZE) $(LDFLAGS) -o $@ $(filter %.o,$^) -Wl,--no-as-needed \
	$(call sdk_flags,$*) -lm

PLAYER_OBJECTS := $(BUILD)/obj/tests/library/player.o $(call objects,tools/games/arena)
$(LINKED)/player-with-%: $(BUILD)/obj/tests/library/player_main.o $(PLAYER_OBJECTS) $(SDK)
	@$(call LINK_AS_GAME,$(CC))

# The neighbour's Box2D and ENet are built the usual way, and without inlining, so that their every name is there to clash.
OWN_LIBRARIES := $(BUILD)/obj/own/box2d.o $(BUILD)/obj/own/enet.o
$(BUILD)/obj/own/box2d.o: $(DEPS)/ready.mk
	@mkdir -p $(@D) && $(CXX) -w -fPIC -I$(DEPS)/box2d/include -I$(DEPS)/box2d/src -include common/b2_timer.cpp \
		-c -o $@ -x c++ box2d/glue/box2d_sources.h
$(BUILD)/obj/own/enet.o: $(DEPS)/ready.mk
	@mkdir -p $(@D) && $(CC) -w -fPIC -DHAS_SOCKLEN_T -I$(DEPS)/enet/include -r -nostdlib -o $@ $(DEPS)/enet/*.c

$(BUILD)/obj/tests/library/neighbour.o: CXXFLAGS += -O0 -fexceptions -frtti
$(BUILD)/obj/tests/library/neighbour.o tidy/tests/library/neighbour.cpp: CXX_LANGUAGE += -isystem $(DEPS)/enet/include
$(LINKED)/neighbour-with-%: $(BUILD)/obj/tests/library/neighbour.o $(PLAYER_OBJECTS) $(OWN_LIBRARIES) $(SDK)
	@$(call LINK_AS_GAME,$(CXX))

$(LINKED)/linking_test: | $(PROGRAMS) $(GAMES) $(foreach program,player neighbour,\
	$(addprefix $(LINKED)/$(program)-with-,$(filter-out retick-game,$(PKG_CONFIG_NAMES))))
$(LINKED)/headers_test $(LINKED)/starter_test: | $(PROGRAMS) $(SDK)
$(addprefix $(BUILD)/obj/tests/library/,starter_test.o tutorial_test.o): C_FLAGS += -DSANITIZE='"$(SANITIZE)"'
