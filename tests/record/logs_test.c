/* The commands on hash logs, on three machines, and on files that are no use. */
#include "tests/support/programs.h"
#include "tests/support/scratch.h"

static int record_a_desync(void** state)
{
    (void)state;
    if (count_matches("run") == 0)
        json_decref(program_json(
            program_start(
                "retick sim --mode exact --clients 2 --rtt 100 --ticks 300 --inject-desync 200 --record %s --json",
                scratch_path("run")),
            1));
    return 0;
}

#define AFTER_A_DESYNC(test) cmocka_unit_test_setup(test, record_a_desync)

/* The caller frees it. */
static Program* log_of(const char* recording, uint32_t from, uint32_t to)
{
    Program* log = program_wait(program_start("retick hashes %s --from %u --to %u", scratch_path(recording), from, to));
    assert_int_equal(log->status, 0);
    return log;
}

static const char* save_log(const char* name, const char* recording, uint32_t from, uint32_t to)
{
    Program* log = log_of(recording, from, to);
    const char* path = write_scratch(name, log->out, strlen(log->out));
    free(log);
    return path;
}

static void expect_text(const json_t* object, const char* key, const char* words)
{
    assert_non_null(json_string_value(json_object_get(object, key)));
    assert_contains(json_string_value(json_object_get(object, key)), words);
}

TEST(logs_alone_give_the_tick_and_section_and_say_what_would_take_it_further)
{
    json_t* finding =
        program_json(program_start("retick diff %s %s --json", save_log("a.txt", "run/server.rtk", 100, 230),
                         save_log("b.txt", "run/client-0.rtk", 180, 280)),
            1);
    assert_true(json_number_at(finding, "first_tick") == 200 && json_number_at(finding, "field_count") == 0);
    assert_string_equal(json_string_value(json_array_get(json_object_get(finding, "sections"), 0)), "motion");
    assert_true(json_is_null(json_object_get(finding, "odd_one_out")));
    expect_text(finding, "cause", "simulation");
    expect_text(finding, "further", "a hash log holds no state. An incident file keeps it");
    json_decref(finding);
}

TEST(a_third_machine_names_the_odd_one_out_and_a_recording_lends_its_state)
{
    json_t* finding = program_json(
        program_start("retick diff %s %s %s --json", save_log("a.txt", "run/client-0.rtk", 150, 230),
            save_log("b.txt", "run/client-1.rtk", 100, 280), save_log("c.txt", "run/server.rtk", 199, 200)),
        1);
    assert_true(json_array_size(json_array_get(json_object_get(finding, "sides"), 0)) == 2);
    json_t* dump = program_json(program_start("retick dump %s --json --tick 200", scratch_path("run/client-0.rtk")), 0);
    expect_text(finding, "odd_one_out", json_string_value(json_object_get(json_object_get(dump, "about"), "source")));
    json_decref(dump);
    json_decref(finding);
    finding = program_json(
        program_start("retick diff %s %s --json", scratch_path("b.txt"), scratch_path("run/client-0.rtk")), 1);
    expect_text(json_array_get(json_object_get(finding, "fields"), 0), "field", "position.x");
    json_decref(finding);
}

TEST(logs_that_begin_after_the_divergence_or_share_no_tick_say_so)
{
    json_t* finding =
        program_json(program_start("retick diff %s %s --json", save_log("a.txt", "run/server.rtk", 100, 230),
                         save_log("b.txt", "run/client-0.rtk", 203, 280)),
            1);
    expect_text(finding, "cause", "earlier");
    expect_text(finding, "further", "the ticks before 203");
    json_decref(finding);
    Program* diff = program_wait(
        program_start("retick diff %s %s", save_log("a.txt", "run/server.rtk", 100, 130), scratch_path("b.txt")));
    assert_int_equal(diff->status, 2);
    assert_contains(diff->errors, "there is no tick to compare: server has 100 to 130");
    free(diff);
}

typedef struct {
    const char *before, *line_start, *line_end, *after;
    size_t width; /* to wrap at, or 0 */
    bool is_utf16;
} Manner;

static void add(Text* text, const char* more, size_t size, bool is_utf16)
{
    for (size_t i = 0; i < size; i++) {
        ARRAY_PUSH(*text) = more[i];
        if (is_utf16)
            ARRAY_PUSH(*text) = '\0';
    }
}

static void paste(Text* text, const char* log, Manner manner)
{
    add(text, manner.before, strlen(manner.before), false);
    for (size_t length = 0; *log; log += length + 1) {
        length = strcspn(log, "\n");
        if (manner.width && length > manner.width)
            length = manner.width + strcspn(log + manner.width, " \n");
        add(text, manner.line_start, strlen(manner.line_start), manner.is_utf16);
        add(text, log, length, manner.is_utf16);
        add(text, manner.line_end, strlen(manner.line_end), manner.is_utf16);
    }
    add(text, manner.after, strlen(manner.after), manner.is_utf16);
}

TEST(a_log_reads_however_it_was_pasted)
{
    const Manner manners[] = { { "", "", "\r\n", "", 0, false }, { "\xFF\xFE", "", "\r\n", "", 0, true },
        { "Hi, it broke at tick=5 or so, state=bad!\n```text\n", "", "\n", "```\nThanks, x=1\ntick=205 state=12", 0,
            false },
        { "\xEF\xBB\xBF", "> ", "\n", "", 60, false }, { "", "2027-01-04 12:00:01 [net]\t", " \r", "", 0, false },
        { "[", "\"", "\",\n", "]", 0, false } };
    Program *server = log_of("run/server.rtk", 190, 204), *client = log_of("run/client-0.rtk", 195, 204);
    for (size_t i = 0; i < COUNT_OF(manners); i++) {
        Text text = { 0 };
        paste(&text, server->out, manners[i]);
        paste(&text, client->out, manners[i]);
        json_t* finding = program_json(
            program_start("retick diff %s --json", write_scratch("pasted.txt", text.items, text.count)), 1);
        assert_true(
            json_number_at(finding, "first_tick") == 200 && json_array_size(json_object_get(finding, "sections")) == 1);
        assert_int_equal(json_object_size(json_object_get(finding, "build_differences")), 0);
        expect_text(
            json_object_get(json_array_get(json_object_get(finding, "sources"), 0), "about"), "source", "server");
        json_decref(finding);
        ARRAY_FREE(text);
    }
    free(server);
    free(client);
}

TEST(a_difference_of_platform_is_named_even_when_they_agree)
{
    Program* log = log_of("run/server.rtk", 10, 20);
    memcpy(strstr(log->out, "platform=") + strlen("platform="), "riscv_", 6);
    Program* diff = program_wait(program_start(
        "retick diff %s %s", scratch_path("run/client-1.rtk"), write_scratch("riscv.txt", log->out, strlen(log->out))));
    assert_int_equal(diff->status, 0);
    assert_contains(diff->out, "They agree on all");
    assert_contains(diff->out, "  platform\n");
    assert_contains(diff->out, "server: riscv_");
    free(diff);
    free(log);
}

TEST(verify_passes_a_sound_recording_and_names_the_tick_and_field_of_an_unsound_one)
{
    json_t* verdict = program_json(program_start("retick verify %s --json", scratch_path("run/server.rtk")), 0);
    assert_true(json_is_true(json_object_get(verdict, "ok")) && json_number_at(verdict, "ticks") >= 300);
    json_decref(verdict);
    verdict = program_json(program_start("retick verify %s --json", scratch_path("run/client-0.rtk")), 1);
    assert_true(json_is_false(json_object_get(verdict, "ok")) && json_number_at(verdict, "first_tick") == 200);
    expect_text(json_array_get(json_object_get(verdict, "fields"), 0), "field", "position.x");
    json_decref(verdict);
}

TEST(dump_replays_to_any_tick_and_gives_the_hash_of_the_log)
{
    json_t* dump = program_json(program_start("retick dump %s --json --tick 123", scratch_path("run/server.rtk")), 0);
    Program* log = log_of("run/client-1.rtk", 123, 123);
    assert_contains(log->out, json_string_value(json_object_get(dump, "hash")));
    assert_int_equal(json_array_size(json_object_get(dump, "inputs")), 2);
    expect_text(json_array_get(json_object_get(json_object_get(dump, "tables"), "player"), 1), "name", "Player 2");
    json_decref(dump);
    free(log);
}

TEST(files_that_are_no_use_get_a_clear_message)
{
    Text file = read_whole(scratch_path("run/server.rtk"));
    write_scratch("empty.rtk", "", 0);
    write_scratch("stub.rtk", file.items, 900);
    write_scratch("photo.png", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16);
    save_log("log.txt", "run/server.rtk", 1, 2);
    file.items[file.count / 2] ^= 1;
    write_scratch("damaged.rtk", file.items, file.count);
    const char* cases[][3] = { { "verify", "missing.rtk", "missing.rtk: No such file" },
        { "hashes", "run", "run: Is a directory" }, { "dump", "empty.rtk", "the file is empty" },
        { "diff", "stub.rtk", "cut short at byte 900, before its first tick" },
        { "verify", "photo.png", "this is no retick recording" }, { "verify", "damaged.rtk", "damaged at byte " },
        { "verify", "log.txt", "is a hash log" }, { "diff", "run/server.rtk", "has only one side" },
        { "dump --tick 9999", "run/server.rtk", "it has no tick 9999: it runs from 0 to 3" },
        { "hashes --from 9999", "run/server.rtk", "leave no tick" },
        { "dump --side client", "run/server.rtk", "is no incident" } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program* program = program_wait(program_start("retick %s %s", cases[i][0], scratch_path(cases[i][1])));
        assert_contains(program->errors, cases[i][2]);
        assert_true(program->status == 2 && !program->out[0]);
        free(program);
    }
    Program* torn =
        program_wait(program_start("retick verify %s", write_scratch("torn.rtk", file.items, file.count / 2 - 1)));
    assert_true(torn->status == 0 && strstr(torn->errors, "cut short or still being written, and is read up to tick"));
    free(torn);
    ARRAY_FREE(file);
}

RUN_TESTS(AFTER_A_DESYNC(logs_alone_give_the_tick_and_section_and_say_what_would_take_it_further),
    AFTER_A_DESYNC(a_third_machine_names_the_odd_one_out_and_a_recording_lends_its_state),
    AFTER_A_DESYNC(logs_that_begin_after_the_divergence_or_share_no_tick_say_so),
    AFTER_A_DESYNC(a_log_reads_however_it_was_pasted),
    AFTER_A_DESYNC(a_difference_of_platform_is_named_even_when_they_agree),
    AFTER_A_DESYNC(verify_passes_a_sound_recording_and_names_the_tick_and_field_of_an_unsound_one),
    AFTER_A_DESYNC(dump_replays_to_any_tick_and_gives_the_hash_of_the_log),
    AFTER_A_DESYNC(files_that_are_no_use_get_a_clear_message))
