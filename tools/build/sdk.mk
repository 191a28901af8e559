# make reference   rewrites docs/reference.md and docs/reference/ from the public headers

.PHONY: reference
reference:
	@tools/build/reference.sh docs

# Two tests include code that is drawn from elsewhere: the examples of a page, and a call of each public function.
DRAWN := $(BUILD)/obj/drawn
DRAWING_TESTS := tests/sdk/engines_test tests/sdk/arguments_test
DRAWING_TARGETS := $(DRAWING_TESTS:%=$(BUILD)/obj/%.o) $(DRAWING_TESTS:%=tidy/%.c)

$(DRAWING_TARGETS): C_LANGUAGE += -I$(DRAWN)
$(DRAWING_TARGETS): | $(DRAWN)/engines.inc $(DRAWN)/zero_calls.inc

$(DRAWN)/engines.inc: docs/engines.md
	@mkdir -p $(@D)
	@awk '/^```/ { is_code = $$0 == "```c"; if (is_code) print "#line", NR + 1, "\"$<\""; next } is_code' $< >$@

$(DRAWN)/zero_calls.inc: tests/sdk/zero_calls.awk $(wildcard $(PUBLIC_INCLUDES:-I%=%/retick/*.h))
	@mkdir -p $(@D)
	@awk -f $^ >$@
