# make windows: libretick as a DLL that needs only Windows' own, with all that a game needs to link it, in build/windows.

WINDOWS_SDK := $(BUILD)/windows
WINDOWS_BUILD := $(BUILD)/platforms/dll
WINDOWS_HOST := x86_64-w64-mingw32
WINDOWS_PACKAGES := $(filter-out wine%,$(windows_PACKAGES)) autoconf automake libtool lld

# ---- libsodium, by its own build. Debian's source package comes without the configure script. ----

SODIUM := $(CROSS_DEPS)/libsodium/src/libsodium

$(SODIUM)/.libs/libsodium.a: | $(CROSS_DEPS)/ready windows-packages
	@tools/build/fetch-sources.sh $(CROSS_DEPS) libsodium
	@echo "build    libsodium for Windows"
	+@cd $(CROSS_DEPS)/libsodium && unset CC CXX CFLAGS LDFLAGS && { autoreconf --install \
		&& ./configure --host=$(WINDOWS_HOST) --disable-shared --enable-minimal --disable-ssp --without-pthreads \
			--disable-dependency-tracking CFLAGS='-O2 -ffunction-sections $(UNALIGNED_MOVES)' \
		&& make -C src/libsodium; } >build.log 2>&1 || { tail -n 30 build.log >&2; exit 1; }

# ---- The DLL. These rules are for the make that has the cross compiler. ----

ifdef DLL
WINDOWS_LIBRARIES := $(SODIUM)/.libs/libsodium.a $(CROSS_LIBRARIES)

$(LIBRARY_OBJECTS): COMMON += -DRTK_BUILDING_DLL

$(BUILD)/retick.dll $(BUILD)/retick.def &: $(LIBRARY_OBJECTS) $(WINDOWS_LIBRARIES) tools/build/windows.mk
	@echo "link     $(BUILD)/retick.dll"
	@$(CC) -shared -static -s -o $(BUILD)/retick.dll $(filter %.o %.a,$^) -lws2_32 \
		-Wl,--gc-sections,--no-insert-timestamp,--output-def,$(BUILD)/exports.def
	@{ echo 'LIBRARY retick.dll' && sed 's/ @[0-9]*//' $(BUILD)/exports.def; } >$(BUILD)/retick.def

# For tests/library/windows.sh. The first sees retick only as a game does, through the DLL.
$(BUILD)/player.exe: $(BUILD)/obj/tests/library/player_main.o $(PLAYER_OBJECTS) $(WINDOWS_SDK)/lib/retick.lib
$(BUILD)/sockets.exe: $(patsubst %,$(BUILD)/obj/%.o,tests/library/sockets_windows proto/system/socket_windows box2d/base/error)
$(BUILD)/player.exe $(BUILD)/sockets.exe:
	@$(CC) -static -o $@ $^ -lws2_32
endif

# ---- The SDK ----

MAKE_FOR_WINDOWS = $(MAKE) BUILD=$(WINDOWS_BUILD) WINDOWS_SDK=$(WINDOWS_SDK) $(windows_TOOLS) DLL=1 LINKAGE= \
	CROSS_LIBRARIES=$(call libraries_of,windows) CFLAGS='$(CROSS_INCLUDES) -isystem$(SODIUM)/include -DSODIUM_STATIC'

.PHONY: windows windows-packages test-windows

windows-packages:
	@tools/build/install-packages.sh $(WINDOWS_PACKAGES)

# lld writes the import library in Microsoft's format, which mingw reads too.
windows: $(SODIUM)/.libs/libsodium.a $(SDK_HEADERS) $(CMAKE_FILES) | windows-packages
	@$(MAKE) -s $(call libraries_of,windows) BUILD=$(BUILD)/platforms/windows $(windows_TOOLS)
	+@$(MAKE_FOR_WINDOWS) -s $(WINDOWS_BUILD)/retick.dll
	@rm -rf $(WINDOWS_SDK)
	@install -D -t $(WINDOWS_SDK)/bin $(WINDOWS_BUILD)/retick.dll
	@install -D -m 644 -t $(WINDOWS_SDK)/lib $(WINDOWS_BUILD)/retick.def
	@install -D -m 644 -t $(WINDOWS_SDK)/lib/cmake/retick $(CMAKE_FILES)
	@install -D -m 644 -t $(WINDOWS_SDK)/include/retick $(filter-out %/host.h,$(SDK_HEADERS))
	@lld-link /machine:x64 /def:$(WINDOWS_SDK)/lib/retick.def /out:$(WINDOWS_SDK)/lib/retick.lib
	@cp LICENSE $(WINDOWS_SDK)
	@tools/package/notices.sh --heading 'Compiled into retick.dll' Box2D=$(DEPS)/box2d/LICENSE ENet=$(DEPS)/enet/LICENSE \
		libxxhash libsodium=$(CROSS_DEPS)/libsodium/LICENSE zstd=$(CROSS_DEPS)/libzstd/LICENSE \
		msgpack-c=$(CROSS_DEPS)/msgpack-c/COPYING 'Boost licence, of msgpack-c=$(CROSS_DEPS)/msgpack-c/LICENSE_1_0.txt' \
		'mingw-w64 runtime=/usr/share/doc/mingw-w64-common/copyright' >$(WINDOWS_SDK)/third-party-notices.txt
	@echo "The Windows SDK is in $(WINDOWS_SDK)"

test-windows: windows $(PROGRAMS) $(GAMES)
	@tools/build/install-packages.sh $(windows_PACKAGES) clang cmake
	+@$(MAKE_FOR_WINDOWS) -s $(WINDOWS_BUILD)/player.exe $(WINDOWS_BUILD)/sockets.exe
	@tests/library/windows.sh $(BUILD)
