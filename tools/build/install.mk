# make install, make uninstall and make deb. The work is done by the scripts in tools/package.

PREFIX ?= /usr/local
DEB := $(BUILD)/retick_$(VERSION)_$$(dpkg --print-architecture).deb

# The viewer is installed if it has been built, and so has to be up to date.
INSTALLED_PROGRAMS := $(PROGRAMS) $(wildcard $(BUILD)/bin/retick-play)
NOTICES := $(BUILD)/third-party-notices.txt

$(NOTICES): tools/package/notices.sh $(DEPS)/ready.mk tools/build/install.mk
	@tools/package/notices.sh \
		--heading 'Compiled into the libraries and the programs' \
			Box2D=$(DEPS)/box2d/LICENSE ENet=$(DEPS)/enet/LICENSE libxxhash \
		--heading 'Linked by the libraries and the programs' libsodium libzstd \
			$$(pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack) \
		--heading 'Linked by libretick-host and the programs' jansson expat zlib \
		--heading 'Linked by the programs only' libuv libmicrohttpd libcurl inih libsystemd >$@

.PHONY: install uninstall deb test-install

# The paths go through the environment, so that they need no quoting.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all $(INSTALLED_PROGRAMS) $(NOTICES)
	@tools/package/install.sh $(BUILD) $(INSTALLED_PROGRAMS)

uninstall:
	@tools/package/uninstall.sh

deb: all $(INSTALLED_PROGRAMS) $(NOTICES)
	@tools/build/install-packages.sh dpkg-dev help2man
	@tools/package/deb.sh "$(DEB)" $(VERSION) $(BUILD) $(INSTALLED_PROGRAMS)

test-install:
	@tools/build/install-packages.sh git cmake lintian
	+@tests/library/install.sh
