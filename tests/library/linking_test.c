/* What the libraries show to a game's linker, and what they ask of it. tools/build/library.mk builds the programs. */
#include "tests/support/daemons.h"
#include "tests/support/shell.h"

#include <signal.h>

#define DECLARED_IN(headers)                                                                                           \
    "cd \"$BUILD/include/retick\" && grep -ho '^RTK_API [^(]*(' " headers " | sed 's/.*[ *]\\(.*\\)(/\\1/' | sort"

static void assert_exports(const char* library, const char* list_declared)
{
    assert_contains(shell(0, "(%s) | tee declared", list_declared), "rtk_client_open\n");
    shell(0, "nm -j --defined-only --extern-only \"$BUILD/lib/%s.a\" | grep . | grep -v : | sort | diff declared -",
        library);
    shell(0, "nm -j --defined-only --dynamic \"$BUILD/lib/%s.so\" | sort | diff declared -", library);
}

TEST(each_library_exports_what_its_headers_declare_and_no_more)
{
    assert_exports("libretick", DECLARED_IN("$(ls | grep -vx host.h)"));
    assert_exports("libretick-host", DECLARED_IN("*.h"));
}

/* A linker keeps one group of each name, whatever has been made local in it. */
TEST(the_archives_have_no_section_groups_to_merge_with_a_games)
{
    shell(1, "readelf --section-groups \"$BUILD\"/lib/libretick*.a | grep COMDAT");
}

/* __cxa_atexit is the C library's. */
TEST(nothing_is_asked_of_cpp_box2d_or_enet)
{
    assert_contains(
        shell(0, "nm --undefined-only \"$BUILD\"/lib/libretick*.a | tee asked | grep sodium"), "sodium_init");
    shell(1, "grep -E ' U (_Z|__cxa|__gxx|b2|enet_)' asked | grep -v __cxa_atexit");
}

TEST(a_shared_library_is_named_for_its_abi)
{
    assert_contains(shell(0, "readelf --dynamic \"$BUILD/tests/library/player-with-retick\""), "[libretick.so.0.");
    shell(1, "readelf --dynamic \"$BUILD/tests/library/player-with-retick-static\" | grep libretick");
}

/* These were linked with all that their package files name, needed or not. The sanitizers bring C++ of their own. */
static void assert_loads_none(const char* program, const char* pattern)
{
    assert_contains(shell(0, "ldd \"$BUILD/tests/library/%s\" | tee loaded", program), "libsodium");
    shell(1, "grep -E 'lib(%s)' loaded", pattern);
    shell(1, "! grep -q libasan loaded && grep 'libstdc++' loaded");
}

TEST(a_client_loads_none_of_the_servers_libraries)
{
    assert_loads_none("player-with-retick", "uv|jansson|expat|z\\.|microhttpd|curl|inih|systemd");
    assert_loads_none("player-with-retick-static", "uv|jansson|expat|z\\.|microhttpd|curl|inih|systemd");
}

TEST(a_host_loads_none_of_the_daemons_libraries)
{
    assert_loads_none("player-with-retick-host", "microhttpd|curl|inih|systemd");
    assert_loads_none("player-with-retick-host-static", "microhttpd|curl|inih|systemd");
}

TEST(a_game_with_its_own_box2d_and_enet_plays_with_each_library)
{
    static const char* const packages[] = { "retick", "retick-static", "retick-host", "retick-host-static" };
    Daemon daemon = start_daemon("data", "--workers 1 --bots 2");
    for (size_t i = 0; i < sizeof packages / sizeof packages[0]; i++) {
        const char* output = shell(0, "\"$BUILD/tests/library/neighbour-with-%s\" %s", packages[i], daemon.address);
        assert_contains(output, "Box2D works\nENet works\n");
        assert_contains(output, "retick works\n");
    }
    free(stop_daemon(&daemon, SIGINT));
}

RUN_TESTS(CASE(each_library_exports_what_its_headers_declare_and_no_more),
    CASE(the_archives_have_no_section_groups_to_merge_with_a_games), CASE(nothing_is_asked_of_cpp_box2d_or_enet),
    CASE(a_shared_library_is_named_for_its_abi), CASE(a_client_loads_none_of_the_servers_libraries),
    CASE(a_host_loads_none_of_the_daemons_libraries), CASE(a_game_with_its_own_box2d_and_enet_plays_with_each_library))
