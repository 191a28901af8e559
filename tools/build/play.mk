# retick-play, the graphical client. Nothing else needs SDL2, so only these targets install it.

PLAY_PACKAGES := libsdl2-dev libsdl2-ttf-dev libfontconfig-dev fonts-inter
PLAY_LIBRARIES := SDL2_ttf fontconfig
PLAY_OBJECTS := $(call objects,tools/play)
PLAY_TESTS := $(filter $(BUILD)/tests/play/%,$(TESTS))
TESTS := $(filter-out $(PLAY_TESTS),$(TESTS))

# The shell asks for these, since they may be installed only after this file has been read.
SDL_INCLUDES = $$(pkg-config --cflags $(PLAY_LIBRARIES) | sed 's/\(^\| \)-I/ -isystem /g')
SDL_LIBRARIES = $$(pkg-config --libs $(PLAY_LIBRARIES))
SDL_USERS := $(call sources,tools/play tests/play)

.PHONY: viewer play play-packages test-play
play-packages:
	@tools/build/install-packages.sh $(PLAY_PACKAGES)

$(call objects,tools/play tests/play): C_FLAGS += $(SDL_INCLUDES)
$(call objects,tools/play tests/play): | play-packages
$(SDL_USERS:%=tidy/%): C_LANGUAGE += $(SDL_INCLUDES)
$(SDL_USERS:%=tidy/%): play-packages
# Two installs at once would fight over dpkg's lock.
play-packages: | $(if $(filter lint tidy/%,$(MAKECMDGOALS)),lint-tools)

$(BUILD)/bin/retick-play: LIBRARIES += $(SDL_LIBRARIES)
$(BUILD)/bin/retick-play: $(PLAY_OBJECTS) $(BUILD)/obj/tools/cli/link_options.o $(LIBRARY_OBJECTS) $(BUILD)/obj/support.a
	@mkdir -p $(@D) && echo "link     $@"
	@$(LINK) $(LIBRARIES)

# These come after the archive on the command line, so it is needed again.
$(PLAY_TESTS): $(filter-out %/main.o,$(PLAY_OBJECTS)) $(filter-out %_test.o,$(call objects,tests/play))
$(PLAY_TESTS): LIBRARIES := $(BUILD)/obj/support.a $(LIBRARIES) $(SDL_LIBRARIES)

viewer: $(BUILD)/bin/retick-play

play: $(BUILD)/bin/retick-play $(GAMES)
	@$< $(if $(SERVER),'$(SERVER)') $(if $(GAME),--game '$(GAME)')

# Mesa draws in software there, and its threads would only get in the way of the game's.
test-play: all $(BUILD)/bin/retick-play $(PLAY_TESTS) $(TEST_GAMES)
	@tools/build/install-packages.sh xvfb xauth xdotool libgl1-mesa-dri
	@AT_ONCE=1 SDL_VIDEODRIVER=x11 LP_NUM_THREADS=0 xvfb-run -a -s '-noreset -screen 0 1920x1080x24' tests/run.sh $(PLAY_TESTS)
