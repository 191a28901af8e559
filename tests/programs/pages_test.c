/* The data of the pages that diff and replay write. make test-pages checks what a browser makes of it. */
#include "box2d/base/random.h"
#include "box2d/state/layout.h"
#include "tests/support/maps.h"
#include "tests/support/programs.h"
#include "tools/pages/page.h"

#include <glob.h>
#include <unistd.h>

#define SCENE "tools/scenes/everything.json"
#define ODD_NAME "</script><!--\xE2\x80\xA8"

enum { BAD_TICK = 100, LAST_TICK = 200 };

static char home[512];

static void expect(Program* program, int status, const char* complaint)
{
    if (program_wait(program)->status != status)
        fail_msg("exit status %d: %s", program->status, program->errors);
    assert_contains(program->errors, complaint);
    free(program);
}

/* Records a match in each mode once, and goes to where they are. */
static void enter_recordings(void)
{
    if (home[0])
        return;
    assert_non_null(getcwd(home, sizeof home));
    assert_int_equal(chdir(map_folder_path("")), 0);
    for (const char* const* mode = (const char* const[]) { "exact", "thin", NULL }; *mode; mode++)
        expect(program_start("retick sim --scene %s/" SCENE " --clients 2 --ticks %d --mode %s --inject-desync %d "
                             "--record %s",
                   home, LAST_TICK, *mode, BAD_TICK, *mode),
            1, "diverged");
}

/* As a browser reads it: up to the first "<" of any kind. */
static json_t* script_of_page(const char* id)
{
    Text page = { 0 };
    char opening[64];
    assert_true(file_read("page.html", MAX_FILE_BYTES, &page, NULL));
    ARRAY_PUSH(page) = '\0';
    (void)snprintf(opening, sizeof opening, "id=\"%s\" type=\"application/json\">", id);
    assert_contains(page.items, opening);
    const char* start = strstr(page.items, opening) + strlen(opening);
    json_t* json = json_loadb(start, strcspn(start, "<"), 0, NULL);
    ARRAY_FREE(page);
    assert_non_null(json);
    return json;
}

static const json_t* moment_at(const json_t* moments, uint32_t tick)
{
    for (size_t i = 0; i < json_array_size(moments); i++)
        if (json_number_at(json_array_get(moments, i), "tick") == tick)
            return json_array_get(moments, i);
    fail_msg("tick %u is not shown", tick);
    return NULL;
}

static const json_t* item_of(const json_t* object, const char* list, size_t place)
{
    return json_array_get(json_object_get(object, list), place);
}

static const char* origin_at(const json_t* moments, uint32_t tick, size_t side)
{
    const char* origin = json_string_value(item_of(moment_at(moments, tick), "origins", side));
    return origin ? origin : "none";
}

TEST(a_diff_runs_the_bad_state_on_and_prints_what_it_did_before)
{
    enter_recordings();
    json_t* plain = program_json(program_start("retick diff exact/server.rtk exact/client-0.rtk --json"), 1);
    json_t* printed =
        program_json(program_start("retick diff exact/server.rtk exact/client-0.rtk --json --html page.html"), 1);
    json_t *data = script_of_page("data"), *moments = script_of_page("moments");
    assert_true(json_equal(plain, printed) && json_equal(plain, json_object_get(data, "finding")));
    assert_int_equal(json_array_size(moments), 60 + 1 + 360);
    assert_int_equal(json_number_at(moment_at(moments, BAD_TICK - 1), "apart"), 0);
    assert_int_equal(json_number_at(moment_at(moments, BAD_TICK), "apart"), 1);
    assert_near(json_number_at(moment_at(moments, BAD_TICK), "distance"), 0.001, 1e-5);
    assert_true(json_number_at(moment_at(moments, LAST_TICK), "distance") > 0);
    assert_string_equal(origin_at(moments, BAD_TICK, 1), "recorded");
    assert_string_equal(origin_at(moments, LAST_TICK, 0), "recorded");
    assert_string_equal(origin_at(moments, LAST_TICK, 1), "continued");
    assert_string_equal(origin_at(moments, LAST_TICK + 1, 0), "held");
    json_decref(json_pack("[o, o, o, o]", plain, printed, data, moments));
}

TEST(an_incident_goes_on_with_its_last_inputs_held)
{
    enter_recordings();
    glob_t incidents;
    assert_int_equal(glob("exact/incidents/*.rtk", 0, NULL, &incidents), 0);
    expect(program_start("retick diff %s --html page.html", incidents.gl_pathv[0]), 1, "");
    json_t* moments = script_of_page("moments");
    assert_string_equal(origin_at(moments, BAD_TICK + 360, 0), "held");
    assert_string_equal(origin_at(moments, BAD_TICK + 360, 1), "held");
    json_decref(moments);
    globfree(&incidents);
}

TEST(a_view_differs_only_beyond_its_rounding_and_has_the_servers_shapes)
{
    enter_recordings();
    expect(program_start("retick diff thin/server.rtk thin/client-0.rtk --html page.html"), 1, "");
    json_t* moments = script_of_page("moments");
    assert_int_equal(json_number_at(moment_at(moments, BAD_TICK - 1), "apart"), 0);
    assert_int_equal(json_number_at(moment_at(moments, BAD_TICK), "apart"), 1);
    const json_t* first = json_array_get(moments, 0);
    for (size_t body = 0; body < 20; body++) {
        const json_t* look = item_of(item_of(first, "frames", 0), "looks", body);
        assert_true(json_equal(json_object_get(look, "shapes"),
            json_object_get(item_of(item_of(first, "frames", 1), "looks", body), "shapes")));
    }
    json_decref(moments);
}

TEST(a_replay_sends_a_shape_once_and_a_name_as_text)
{
    enter_recordings();
    write_map_file("named.json",
        "{'bodies': [{'name': '" ODD_NAME "', 'type': 'static', 'position': [3, -2], 'shapes': [{'circle': 0.25}]}]}");
    expect(program_start("retick sim --scene named.json --clients 1 --ticks 30 --record named"), 0, "");
    expect(program_start("retick replay named/server.rtk --from 10 --to 20 --html page.html"), 0, "");
    json_t* moments = script_of_page("moments");
    json_t* expected = json_loads("{\"id\": 0, \"generation\": 1, \"label\": \"body 0 \\\"" ODD_NAME "\\\"\", "
                                  "\"type\": \"static\", \"shapes\": [{\"points\": [0, 0], \"radius\": 0.25}]}",
        0, NULL);
    const json_t* frame = item_of(moment_at(moments, 10), "frames", 0);
    assert_int_equal(json_array_size(moments), 11);
    assert_true(json_equal(item_of(frame, "looks", 0), expected));
    assert_true(
        json_number_value(item_of(frame, "poses", 1)) == 3 && json_number_value(item_of(frame, "poses", 2)) == -2);
    assert_null(json_object_get(item_of(moment_at(moments, 11), "frames", 0), "looks"));
    json_decref(json_pack("[o, o]", moments, expected));
}

TEST(without_its_game_a_recording_shows_keyframes_and_names_the_build)
{
    enter_recordings();
    expect(program_start("retick replay exact/server.rtk --game %s --html page.html", built("tests/games/leaky.so")), 0,
        "replaying it takes retick");
    json_t *data = script_of_page("data"), *moments = script_of_page("moments");
    assert_between(json_array_size(moments), 1, 5);
    assert_non_null(moment_at(moments, 0));
    assert_contains(json_string_value(item_of(data, "notes", 0)), "version 1 of \"arena\"");
    json_decref(json_pack("[o, o]", data, moments));
}

TEST(a_page_overwrites_no_input_and_says_why_it_cannot_be_written)
{
    enter_recordings();
    assert_int_equal(symlink("exact/server.rtk", "alias"), 0);
    expect(program_start("retick replay exact/server.rtk --html alias"), 2, "one of the files to read");
    expect(program_start("retick diff exact/server.rtk exact/client-0.rtk --html alias"), 2, "one of the files");
    expect(program_start("retick diff --html alias exact/client-0.rtk exact/client-1.rtk"), 2, "overwrite a recording");
    expect(program_start("retick diff exact/server.rtk exact/client-0.rtk --html none/page.html"), 2, "No such file");
    expect(program_start("retick diff exact/server.rtk exact/client-0.rtk --html /dev/full"), 2, "No space");
    expect(program_start("retick replay exact/server.rtk --html exact"), 2, "Is a directory");
    expect(program_start("retick replay exact/server.rtk"), 2, "--html FILE");
    expect(program_start("retick replay exact/server.rtk --from 900 --html page.html"), 2, "from 0 to 200");
    expect(program_start("retick verify exact/server.rtk"), 0, "");
}

TEST(an_hour_is_thinned_to_fit_whatever_a_frame_costs)
{
    enum { HOUR_TICKS = 216000 };
    enter_recordings();
    Witnesses witnesses = { 0 };
    assert_true(witnesses_add_file(&witnesses, "exact/server.rtk", NULL));
    for (size_t frame_bytes = 10; frame_bytes <= 100000; frame_bytes *= 100) {
        char* filling = memset(memory_zeroed(frame_bytes + 1), 'x', frame_bytes);
        WebPage page;
        page_init(&page, witnesses.items[0], NULL);
        for (uint32_t tick = 0, stride = 1; stride > 0; tick += stride) {
            page_add_moment(&page, tick, json_pack("{s:s}", "frames", filling));
            stride = page_stride(&page, HOUR_TICKS - tick);
        }
        page_finish(&page);
        assert_int_equal(page.last_tick, HOUR_TICKS);
        assert_true(page.moment_count <= MAX_PAGE_MOMENTS && page.moments.count < MAX_PAGE_MEGABYTES * 1.02e6);
        assert_true(page.moment_count > 0.9 * MAX_PAGE_MOMENTS || page.moments.count > MAX_PAGE_MEGABYTES * 0.9e6);
        assert_contains(json_string_value(item_of(page.data, "notes", 0)), "as few as one tick in");
        page_free(&page);
        memory_free(filling);
    }
    witnesses_free(&witnesses);
}

static uint32_t below(uint32_t limit)
{
    static Random random;
    return random_below(&random, limit);
}

/* In the ways that a header can still be read after. */
static void mangle_description(Description* description)
{
    FOR_EACH (table, description->tables) {
        table->name = below(30) ? table->name : description->tables.items[below(description->tables.count)].name;
        table->kind = below(30) || table->layout.size < 4 ? table->kind : (TableKind)below(TABLE_LISTS + 1);
        for (uint32_t i = 0; i < table->layout.field_count; i++) {
            rtk_field *field = (rtk_field*)&table->layout.fields[i], changed = *field;
            changed.name = below(20) ? field->name : table->layout.fields[below(table->layout.field_count)].name;
            changed.type = below(10) ? field->type : (rtk_field_type)(1 + below(RTK_TEXT));
            *field = field_check(&changed, table->layout.size, NULL) ? changed : *field;
        }
    }
}

/* A byte of 0xFF makes a count huge, and two make a NaN. */
static void mangle_records(const Still* still)
{
    FOR_EACH (leaf, still->leaves) {
        uint32_t size = leaf->count * still_table(still, leaf->table)->layout.size;
        for (uint32_t left = size / 40; left > 0; left--)
            memset(leaf->records + below(size - 1), below(2) ? 0xFF : (int)below(256), 1 + below(2));
    }
}

TEST(any_tables_and_values_make_a_frame_of_whole_poses)
{
    enter_recordings();
    FrameWriter writer = { 0 };
    for (uint32_t round = 0; round < seed_count(300); round++) {
        Witnesses witnesses = { 0 };
        assert_true(witnesses_add_file(&witnesses, round % 2 ? "exact/server.rtk" : "thin/client-0.rtk", NULL));
        const Still* still = witness_state(witnesses.items[0], BAD_TICK, NULL, NULL);
        assert_non_null(still);
        mangle_description((Description*)still->description);
        mangle_records(still);
        json_t* frame = frame_writer_next(&writer, still);
        assert_int_equal(json_array_size(json_object_get(frame, "poses")) % 5, 0);
        FOR_EACH (point, writer.shown.points)
            assert_true(isfinite(point->x) && isfinite(point->y));
        json_decref(frame);
        witnesses_free(&witnesses);
    }
    frame_writer_free(&writer);
}

RUN_TESTS(CASE(a_diff_runs_the_bad_state_on_and_prints_what_it_did_before),
    CASE(an_incident_goes_on_with_its_last_inputs_held),
    CASE(a_view_differs_only_beyond_its_rounding_and_has_the_servers_shapes),
    CASE(a_replay_sends_a_shape_once_and_a_name_as_text),
    CASE(without_its_game_a_recording_shows_keyframes_and_names_the_build),
    CASE(a_page_overwrites_no_input_and_says_why_it_cannot_be_written),
    CASE(an_hour_is_thinned_to_fit_whatever_a_frame_costs), CASE(any_tables_and_values_make_a_frame_of_whole_poses))
