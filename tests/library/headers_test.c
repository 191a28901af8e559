/* The public headers, as a game's compiler sees them. */
#include "tests/support/shell.h"

#define CHECK_SYNTAX "-fsyntax-only -I\"$BUILD/include\" "
#define STRICT                                                                                                         \
    CHECK_SYNTAX "-Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Wcast-qual -Wredundant-decls "
#define PACKAGE(name) "$(PKG_CONFIG_PATH=\"$BUILD/lib/pkgconfig\" pkg-config --cflags " name ") "
#define STARTER "\"$CHECKOUT/tools/starter\""

TEST(each_stands_alone_in_strict_c_and_cpp)
{
    static const char* const compilers[] = { "cc -x c -std=c11 -Wstrict-prototypes -Wc++-compat",
        "c++ -x c++ -std=c++11 -Wold-style-cast -Wzero-as-null-pointer-constant", "c++ -x c++ -std=c++20" };
    shell(0,
        "for header in $(ls \"$BUILD/include/retick\"); do echo \"#include <retick/$header>\" >uses-$header.c; done");
    for (size_t i = 0; i < sizeof compilers / sizeof compilers[0]; i++)
        shell(0, "%s " STRICT "-DRTK_GAME_CODE uses-client.h.c uses-*.c", compilers[i]);
}

TEST(a_module_in_cpp_is_exported_by_its_c_name)
{
    shell(0,
        "printf '%%s\\n' '#include <retick/game.h>' 'struct Input { float move; };'"
        " 'const rtk_field FIELDS[] = { { RTK_FIELD(Input, move, RTK_FLOAT) } };'"
        " 'const rtk_game GAME = { .name = \"cpp\", .input = RTK_LAYOUT(Input, FIELDS) };' 'RTK_EXPORT_GAME(GAME);'"
        " >module.cpp");
    shell(0,
        "c++ -std=c++20 -Wall -Werror -fvisibility=hidden -shared -fPIC -o cpp.so module.cpp " PACKAGE("retick-game"));
    assert_contains(shell(0, "\"$BUILD/bin/retick\" synctest --game cpp.so --ticks 10"), "ok: 10 ticks");
}

TEST(a_field_of_another_type_does_not_compile)
{
    static const char* const compilers[] = { "cc -x c -std=c11 -Wpedantic", "c++ -x c++ -std=c++20" };
    static const struct {
        const char *member, *right, *wrong;
    } cases[] = { { "float it", "RTK_FLOAT", "RTK_I32" }, { "uint32_t it[3]", "RTK_U32", "RTK_FLOAT" },
        { "int16_t it", "RTK_I16", "RTK_U16" }, { "rtk_entity it[2]", "RTK_HANDLE", "RTK_VEC2" },
        { "enum { A } it", "RTK_U32", "RTK_FLOAT" } };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0] * 4; i++) {
        const char* said = shell(i % 2 == 1,
            "printf '%%s\\n' '#include <retick/field.h>' 'typedef struct { %s; } S;'"
            " 'rtk_field field = { RTK_FIELD(S, it, %s) };' | %s -Wall -Werror " CHECK_SYNTAX "-",
            cases[i / 4].member, i % 2 ? cases[i / 4].wrong : cases[i / 4].right, compilers[i / 2 % 2]);
        assert_contains(said, i % 2 ? " is not of th" : "");
    }
}

TEST(game_code_is_refused_fast_maths)
{
    static const char* const flags[] = { "-ffast-math", "-Ofast", "-ffinite-math-only" };
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++) {
        assert_contains(shell(1, "cc " CHECK_SYNTAX "%s " STARTER "/game.c", flags[i]), "game code would desync");
        assert_contains(
            shell(
                1, "echo '#include <retick/world.h>' | cc -fsyntax-only %s " PACKAGE("retick-game") "-x c -", flags[i]),
            "game code would desync");
    }
}

TEST(code_that_only_draws_may_have_fast_maths)
{
    shell(0, "cc -fsyntax-only -Ofast " PACKAGE("retick") STARTER "/client.c " STARTER "/screen.c");
}

TEST(every_package_turns_fused_multiply_add_off)
{
    assert_contains(shell(0, "echo " PACKAGE("retick-game")), "-ffp-contract=off");
    assert_string_equal(shell(0, "grep -L '^Cflags:.*-ffp-contract=off' \"$BUILD\"/lib/pkgconfig/*.pc; true"), "");
}

RUN_TESTS(CASE(each_stands_alone_in_strict_c_and_cpp), CASE(a_module_in_cpp_is_exported_by_its_c_name),
    CASE(a_field_of_another_type_does_not_compile), CASE(game_code_is_refused_fast_maths),
    CASE(code_that_only_draws_may_have_fast_maths), CASE(every_package_turns_fused_multiply_add_off))
