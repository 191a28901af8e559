# make         the server's module and the client
# make test    checks that the game rolls back exactly, and plays it over a bad network
# make play    plays against bots, in a window
# make serve   a server with bots, which reloads the module whenever you run make

# Where retick is installed, or its checkout's build folder.
RETICK = /usr/local

CFLAGS = -O2 -g -Wall -Wextra
PORT = 7777
BIN = "$(RETICK)/bin"
GAME = --game ./mygame.so --scene scene.json
flags = $(shell PKG_CONFIG_PATH="$(RETICK)/lib/pkgconfig" pkg-config $(1))

.PHONY: all test play serve clean
all: mygame.so client

# The rules are compiled once, with the flags that make every machine round alike, and go into both.
game.o: game.c game.h
	$(CC) $(CFLAGS) -fPIC $(call flags,--cflags retick-game) -c -o $@ game.c

mygame.so: game.o
	$(CC) $(CFLAGS) -shared -o $@ game.o $(call flags,--libs retick-game)

client: client.c screen.c screen.h game.o
	$(CC) $(CFLAGS) -o $@ client.c screen.c game.o $(call flags,--cflags --libs retick) -lm -Wl,-rpath,"$(RETICK)/lib"

test: mygame.so
	$(BIN)/retick synctest $(GAME)
	$(BIN)/retick sim $(GAME) --clients 4 --rtt 150 --jitter 20 --loss 5

play: mygame.so
	@test -x $(BIN)/retick-play || { echo "The viewer has not been built: run make viewer in retick's checkout." \
		"To play in a terminal, run make serve, and ./client beside it."; false; }
	$(BIN)/retick-play $(GAME)

serve: all
	$(BIN)/retickd $(GAME) --port $(PORT) --bots 4 --watch

clean:
	rm -f game.o mygame.so client
