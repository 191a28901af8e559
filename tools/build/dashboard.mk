# The daemon's dashboard. make test-pages runs its test too.

# The compiler does not list what the assembler includes.
$(BUILD)/obj/server/admin/dashboard.o: $(wildcard server/dashboard/*)

.PHONY: test-dashboard
test-pages: test-dashboard
test-dashboard: $(PROGRAMS) $(GAMES) $(BUILD)/tests/games/buggy.so
	@tools/build/install-packages.sh chromium nodejs fonts-dejavu-core
	@node tests/pages/dashboard_test.mjs $(BUILD)
