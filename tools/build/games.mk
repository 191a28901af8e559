# A bundled game's level goes beside its module, where it is the default scene. So does the picture that Tiled shows it
# with, for whoever opens the installed one.

GAME_LEVELS := $(wildcard tools/games/*/*.tmx tools/games/*/*.png)

define level_rule
$(BUILD)/lib/retick/$(notdir $(basename $(1))).so: | $(BUILD)/lib/retick/$(notdir $(1))
$(BUILD)/lib/retick/$(notdir $(1)): $(1)
	@mkdir -p $$(@D) && cp $$< $$@
endef

$(foreach level,$(GAME_LEVELS),$(eval $(call level_rule,$(level))))
