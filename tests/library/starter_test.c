/* `retick new`, and the game that it writes. */
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"
#include "tests/support/shell.h"

#include <signal.h>

/* A program that links a sanitized library has to be sanitized too. */
#ifndef SANITIZE
#define SANITIZE ""
#endif

#define RETICK "\"$BUILD/bin/retick\" "
#define MAKE "make -s -C sumo CFLAGS='-Wall -Wextra -Wconversion -Werror " SANITIZE "' "

static void build_sumo(void)
{
    shell(0, "[ -d sumo ] || " RETICK "new sumo && " MAKE);
}

TEST(it_writes_every_file_of_the_starter_under_the_new_name)
{
    assert_contains(shell(0, RETICK "new my-game_2"), "cd my-game_2\n");
    shell(0, "ls -A \"$CHECKOUT/tools/starter\" >expected && ls -A my-game_2 | diff expected -");
    shell(1, "grep -r mygame my-game_2");
    shell(0, "grep -Fx \"RETICK = $BUILD\" my-game_2/Makefile");
    assert_between(strtol(shell(0, "wc -l <my-game_2/client.c"), NULL, 10), 10, 40);
}

TEST(the_game_passes_its_own_test)
{
    build_sumo();
    const char* output = shell(0, MAKE "test");
    assert_contains(output, "each rolled back and run again");
    assert_null(strstr(output, "failed"));
}

TEST(its_bots_score)
{
    build_sumo();
    shell(0, RETICK "sim --game sumo/sumo.so --scene sumo/scene.json --clients 1 --bots 4 --ticks 1200 --record bots");
    shell(0, RETICK "dump bots/server.rtk --game sumo/sumo.so --tick 1100 | grep -E '\"score\": *[1-9]'");
}

TEST(its_client_draws_a_match_on_the_daemon)
{
    build_sumo();
    char options[1200];
    (void)snprintf(options, sizeof options, "--workers 1 --bots 2 --game %s --scene %s", scratch_path("sumo/sumo.so"),
        scratch_path("sumo/scene.json"));
    Daemon daemon = start_daemon("data", options);
    shell(0,
        "touch screen; { for i in $(seq 400); do grep -q @@ screen && break; sleep 0.05; done; echo q; }"
        " | sumo/client %s >screen",
        daemon.address);
    shell(0, "grep -q @@ screen && grep -q 'Scores:.* @ 0' screen && grep -qF ........ screen");
    free(stop_daemon(&daemon, SIGINT));
    assert_contains(shell(1, "sumo/client 127.0.0.1:port"), "is not an address");
}

TEST(it_overwrites_nothing)
{
    shell(0, "mkdir taken && echo mine >taken/game.c && touch file && ln -s nowhere link");
    assert_contains(shell(2, RETICK "new taken"), "taken is already here");
    assert_contains(shell(2, RETICK "new file"), "file is already here");
    assert_contains(shell(2, RETICK "new link"), "link is already here");
    assert_string_equal(shell(0, "cat taken/*; [ ! -e nowhere ]"), "mine\n");
}

TEST(it_checks_the_name)
{
    static const char* const names[] = { "''", "Sumo", "2d", "'a b'", "a/b", "..", "'a$b'", "-- -a", "año",
        "a234567890123456789012345678901234567890123456789012345678901234" };
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        assert_contains(shell(2, "mkdir -p empty && cd empty && " RETICK "new %s", names[i]), "cannot name a game");
    assert_contains(shell(2, RETICK "new"), "NAME is missing");
    assert_string_equal(shell(0, "ls -A empty"), "");
}

TEST(it_leaves_nothing_when_it_cannot_write)
{
    assert_contains(shell(2, "trap '' XFSZ; ulimit -f 4; " RETICK "new full"), "cannot write full/");
    shell(0, "[ ! -e full ]");
}

TEST(it_refuses_a_folder_of_its_own_that_make_would_misread)
{
    shell(0, "mkdir -p 'a$b/bin' && cp " RETICK "'a$b/bin'");
    assert_contains(shell(2, "'a$b/bin/retick' new odd"), "a build file cannot name the folder");
}

RUN_TESTS(CASE(it_writes_every_file_of_the_starter_under_the_new_name), CASE(the_game_passes_its_own_test),
    CASE(its_bots_score), CASE(its_client_draws_a_match_on_the_daemon), CASE(it_overwrites_nothing),
    CASE(it_checks_the_name), CASE(it_leaves_nothing_when_it_cannot_write),
    CASE(it_refuses_a_folder_of_its_own_that_make_would_misread))
