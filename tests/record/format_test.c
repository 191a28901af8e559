/* Recordings that are torn, damaged, hostile, or of another version. */
#include "proto/record/header.h"
#include "tests/support/programs.h"
#include "tests/support/scratch.h"
#include "tests/support/sims.h"
#include "tools/inspect/report.h"
#include "tools/inspect/values.h"

/* Two seconds of the workshop. */
static Bytes record_drafts(bool is_view)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    client->held_input = NULL;
    command(client, DEED_NOTE, 1);
    sim_run(sim, 2 * SECOND);
    Bytes drafts = { 0 };
    ViewRecorder* view =
        view_recorder_create(client->client->follower.schema, &client->client->follower.evidence.recorder.preface);
    view_log_play_all(&client->client->follower.evidence.log, 0, view);
    recorder_copy_recent(is_view ? &view->recorder : &room_of(sim)->minutes.recorder, 0, true, &drafts);
    view_recorder_destroy(view);
    stop_sim(sim);
    return drafts;
}

static Bytes sealed(const Bytes* drafts, bool has_end)
{
    Sealer sealer = { 0 };
    Bytes file = { 0 }, end = { 0 };
    if (has_end)
        draft_add(&end, (Block) { .kind = BLOCK_END });
    seal_opening(&file);
    seal_drafts(&sealer, drafts, &file);
    seal_drafts(&sealer, &end, &file);
    sealer_free(&sealer);
    ARRAY_FREE(end);
    return file;
}

TEST(a_torn_recording_opens_up_to_its_last_whole_tick)
{
    Bytes drafts = record_drafts(false), file = sealed(&drafts, true);
    Recording whole, torn;
    assert_true(recording_read(&whole, file.items, file.count, NULL) && whole.has_end);
    for (uint32_t size = 1, ticks = 0; size < file.count; size += size < 3000 ? 7 : 1) {
        const Row* next = &whole.ticks.items[MIN(ticks, whole.ticks.count - 1)].row;
        ticks +=
            ticks < whole.ticks.count && next->changes + next->changes_size + sizeof(uint32_t) <= file.items + size;
        rtk_error error;
        if (recording_read(&torn, file.items, size, &error))
            assert_true(torn.ticks.count == ticks && !torn.has_end);
        else
            assert_true(ticks == 0 && strstr(error.message, "cut short"));
        recording_free(&torn);
    }
    memset(file.items + file.count - 200, 0, 200);
    assert_true(recording_read(&torn, file.items, file.count, NULL));
    assert_between(whole.ticks.count - torn.ticks.count, 2, 5);
    recording_free(&torn);
    recording_free(&whole);
    ARRAY_FREE(drafts);
    ARRAY_FREE(file);
}

TEST(any_flipped_bit_is_noticed)
{
    Bytes drafts = record_drafts(false), file = sealed(&drafts, true);
    for (uint32_t at = 0; at < file.count - 8; at++) {
        Recording recording;
        rtk_error error;
        file.items[at] ^= (uint8_t)(1 << at % 8);
        assert_false(recording_read(&recording, file.items, file.count, &error));
        assert_contains(error.message,
            at < 4        ? "not a retick recording"
                : at < 8  ? "line endings"
                : at < 12 ? "use a newer one"
                          : "damaged at byte");
        file.items[at] ^= (uint8_t)(1 << at % 8);
        recording_free(&recording);
    }
    ARRAY_FREE(drafts);
    ARRAY_FREE(file);
}

/* Before sealing, so that the checksums are right and it gets all the way in. */
static void mutate_one_block(Bytes* drafts, Random* random)
{
    static const uint8_t telling[] = { 0, 1, 2, 0x7F, 0x80, 0x9F, 0xCF, 0xDD, 0xFF };
    BlockKind wanted = random_below(random, 2) ? BLOCK_HEADER : (BlockKind)(BLOCK_KEYFRAME + random_below(random, 3));
    Block block, chosen = { 0 };
    for (uint32_t at = 0, seen = 0; draft_next(drafts, &at, &block);)
        chosen = block.kind == wanted && random_below(random, ++seen) == 0 ? block : chosen;
    for (uint32_t left = chosen.kind ? 1 + random_below(random, 3) : 0; left > 0; left--)
        ((uint8_t*)chosen.bytes)[random_below(random, chosen.size)] =
            random_below(random, 2) ? (uint8_t)random_next(random) : telling[random_below(random, COUNT_OF(telling))];
}

static void use_in_every_way(const Witnesses* witnesses, const Rules* rules)
{
    Witness* mutant = witnesses->items[1];
    Finding finding;
    if (find_divergence(witnesses, rules, &finding, NULL))
        json_decref(json_of_finding(&finding, witnesses));
    finding_free(&finding);
    const uint32_t ticks[] = { witness_first_tick(mutant), witness_last_tick(mutant) };
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        const Still *still = witness_state(mutant, ticks[i], rules, NULL),
                    *other = witness_state(witnesses->items[0], 100, rules, NULL);
        json_t* json = json_object();
        Differences differences = { 0 };
        if (still) {
            json_add_still(json, still);
            compare_stills(still, other, &differences);
            compare_stills(other, still, &differences);
        }
        differences_free(&differences);
        json_decref(json);
    }
}

TEST(a_hostile_recording_is_refused_or_read_without_harm)
{
    Rules* rules = rules_create(&WORKSHOP, NULL);
    Bytes originals[2] = { record_drafts(false), record_drafts(true) }, good = sealed(&originals[0], true);
    uint32_t opened = 0, seeds = seed_count(300);
    for (uint32_t seed = 0; seed < seeds; seed++) {
        Random random = random_stream(seed, 0);
        Bytes drafts = { 0 };
        bytes_append(&drafts, originals[seed % 2].items, originals[seed % 2].count);
        mutate_one_block(&drafts, &random);
        Bytes file = sealed(&drafts, true);
        Witnesses witnesses = { 0 };
        assert_true(witnesses_add_file(&witnesses, write_scratch("good.rtk", good.items, good.count), NULL));
        if (witnesses_add_file(&witnesses, write_scratch("mutant.rtk", file.items, file.count), NULL)) {
            use_in_every_way(&witnesses, rules);
            opened++;
        }
        witnesses_free(&witnesses);
        ARRAY_FREE(drafts);
        ARRAY_FREE(file);
    }
    assert_between(opened, 0.3 * seeds, 0.95 * seeds);
    ARRAY_FREE(originals[0]);
    ARRAY_FREE(originals[1]);
    ARRAY_FREE(good);
    rules_destroy(rules);
}

static void replace_in_header(Bytes* drafts, const char* from, const char* to)
{
    char* found = memmem(drafts->items, drafts->count, from, strlen(from));
    assert_true(found && strlen(from) == strlen(to));
    for (; *to; to++)
        *found++ = *to;
}

static const char* write_altered(const char* name, const char* from, const char* to)
{
    Bytes drafts = record_drafts(false);
    replace_in_header(&drafts, from, to);
    draft_add(&drafts, (Block) { BLOCK_END + 5, 9, (const uint8_t*)"newfangle" });
    Bytes file = sealed(&drafts, true);
    const char* path = write_scratch(name, file.items, file.count);
    ARRAY_FREE(drafts);
    ARRAY_FREE(file);
    return path;
}

static void expect_refusal(Program* program, const char* words)
{
    assert_contains(program_wait(program)->errors, words);
    assert_int_equal(program->status, 2);
    free(program);
}

TEST(one_of_another_simulation_version_is_read_and_names_the_build_to_replay_it)
{
    const char* path = write_altered("future.rtk",
        "simulation\xA1"
        "1",
        "simulation\xA1"
        "9");
    json_t* dump = program_json(program_start("retick dump %s", path), 0);
    assert_string_equal(
        json_string_value(json_object_get(
            json_array_get(json_object_get(json_object_get(dump, "tables"), "name of body"), 0), "text")),
        "floor");
    json_decref(dump);
    expect_refusal(program_start("retick verify %s", path),
        "and version 3 of \"workshop\": this retick has another simulation version");
    expect_refusal(
        program_start("retick dump %s --tick 50", path), "The nearest keyframe, which needs no replay, is tick 0");
}

TEST(a_recording_cannot_choose_the_code_that_replays_it)
{
    /* From where the bundled games are, this leads to one that would load. */
    expect_refusal(program_start("retick verify %s", write_altered("sly.rtk", "workshop", "./arena/")),
        "pass its module with --game");
    expect_refusal(
        program_start("retick verify %s --game arena", scratch_path("sly.rtk")), "the one given is another game");
}

TEST(a_block_takes_memory_for_what_it_holds_and_not_for_what_it_claims)
{
    /* A tick, and a zstd frame that says it has a gigabyte, and has one byte. */
    const uint8_t boast[] = { 1, 0, 0, 0, 0x28, 0xB5, 0x2F, 0xFD, 0xA0, 0, 0, 0, 0x40, 0x09, 0, 0, 'x' };
    Bytes unpacked = { 0 }, drafts = { 0 };
    rtk_error error;
    assert_false(block_unpack((Block) { BLOCK_PATCH, sizeof boast, boast }, &unpacked, &error));
    assert_contains(error.message, "does not decompress");
    assert_between(unpacked.capacity, 0, 2 << 20);

    enum { HONEST_BYTES = 9 << 20 };
    uint32_t start = draft_begin(&drafts, BLOCK_PATCH);
    memset(bytes_append(&drafts, NULL, sizeof(uint32_t) + HONEST_BYTES), 7, sizeof(uint32_t) + HONEST_BYTES);
    draft_end(&drafts, start);
    Bytes file = sealed(&drafts, false);
    Block block;
    assert_int_equal(block_read(file.items, file.count, &(size_t) { OPENING_BYTES }, &block), BLOCK_GOOD);
    assert_true(block_unpack(block, &unpacked, NULL) && unpacked.count == HONEST_BYTES);
    assert_memory_equal(unpacked.items, drafts.items + DRAFT_HEAD_BYTES, HONEST_BYTES);
    ARRAY_FREE(unpacked);
    ARRAY_FREE(drafts);
    ARRAY_FREE(file);
}

/* These files never change: what a released version wrote must open in every later one. */
TEST(the_stored_recordings_of_each_format_still_open)
{
    const char* paths[] = { "tests/record/samples/format-1-exact-incident.rtk",
        "tests/record/samples/format-1-thin-incident.rtk" };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        json_t* finding = program_json(program_start("retick diff %s --json", paths[i]), 1);
        const json_t* field = json_array_get(json_object_get(finding, "fields"), 0);
        assert_true(json_number_at(finding, "first_tick") == 70 && json_number_at(finding, "field_count") == 1);
        assert_string_equal(json_string_value(json_object_get(field, "entity")), "body 0 \"comet\"");
        json_decref(finding);
        json_t* dump = program_json(program_start("retick dump %s --side client --tick 70", paths[i]), 0);
        assert_int_equal(
            json_number_at(json_array_get(json_object_get(json_object_get(dump, "tables"), "match"), 0), "bug_tick"),
            63);
        json_decref(dump);
    }
    json_t* verdict = program_json(program_start("retick verify tests/record/samples/format-1-thin.rtk --json"), 0);
    assert_between(json_number_at(verdict, "ticks"), 90, 110);
    json_decref(verdict);
}

RUN_TESTS(CASE(a_torn_recording_opens_up_to_its_last_whole_tick), CASE(any_flipped_bit_is_noticed),
    CASE(a_hostile_recording_is_refused_or_read_without_harm),
    CASE(a_block_takes_memory_for_what_it_holds_and_not_for_what_it_claims),
    CASE(one_of_another_simulation_version_is_read_and_names_the_build_to_replay_it),
    CASE(a_recording_cannot_choose_the_code_that_replays_it), CASE(the_stored_recordings_of_each_format_still_open))
