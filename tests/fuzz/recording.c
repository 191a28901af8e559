/* Recordings, incidents and hash logs, through all that reads them. The first part's verb is a Setup, and its bytes are
 * a Use and the place of a tick to dump. */
#include "box2d/base/bytes.h"
#include "box2d/base/hash.h"
#include "tests/fuzz/harness/forgery.h"
#include "tests/fuzz/harness/fuzz.h"
#include "tests/fuzz/harness/scenario.h"
#include "tests/support/scratch.h"
#include "tests/support/sims.h"
#include "tools/inspect/hash_log.h"
#include "tools/inspect/report.h"
#include "tools/inspect/values.h"
#include "tools/pages/diff_page.h"
#include "tools/pages/replay_page.h"

typedef enum { USE_DIFF, USE_DIFF_PAGE, USE_VERIFY, USE_DUMP, USE_REPLAY_PAGE, USE_REVIVE, USE_COUNT } Use;

/* With this bit of a Use, the tools are given no game. */
enum { WITHOUT_GAME = 0x80 };

/* A lower verb is a block of that kind, which gets its hashes and is then compressed and checksummed. */
enum {
    VERB_CHECKSUMMED = 16, /* a kind, and a block that is not compressed for it */
    VERB_BYTES,
    VERB_NEXT_FILE,
    VERB_ENCLOSE, /* the file before this one */
    VERB_COUNT
};

enum { MAX_FILES = 3, MAX_BLOCKS = 200, KIND_BITS = 4, HASH_AT = 4 };

static const char* const FILE_NAMES[MAX_FILES] = { "first", "second", "third" };

/* ---- Writing the files ---- */

typedef struct {
    Bytes files[MAX_FILES];
    uint32_t count;
    Description* description;
    Still still; /* of the last keyframe, and any patches since */
} Forger;

/* Returns it as the file has it, or with a kind of 0 if it could not be sealed. */
static Block append_sealed(Bytes* file, Block block)
{
    static Sealer sealer;
    Bytes drafts = { 0 };
    if (file->count == 0)
        seal_opening(file);
    size_t at = file->count;
    draft_add(&drafts, block);
    drafts.count = drafts_sound_size(drafts.items, drafts.count);
    seal_drafts(&sealer, &drafts, file);
    ARRAY_FREE(drafts);
    return block_read(file->items, file->count, &at, &block) == BLOCK_GOOD ? block : (Block) { 0 };
}

static void append_checksummed(Bytes* file, Slice rest)
{
    uint32_t kind = take_byte(&rest) % (1 << KIND_BITS), start = file->count;
    bytes_append(file, &(uint32_t) { (uint32_t)rest.size << KIND_BITS | kind }, sizeof(uint32_t));
    bytes_append(file, rest.bytes, rest.size);
    bytes_append(
        file, &(uint32_t) { (uint32_t)hash_bytes(file->items + start, file->count - start, 0) }, sizeof(uint32_t));
}

/* A tick that takes a replay keeps its hash, so a change before it is a divergence to explain. */
static void mend_hashes(Forger* forger, BlockKind kind, uint8_t* bytes, uint32_t size)
{
    enum { PREFIX_BYTES = HASH_AT + sizeof(uint64_t) };
    Still* still = &forger->still;
    if (!forger->description || size < PREFIX_BYTES)
        return;
    if (kind == BLOCK_KEYFRAME) {
        const Bytes snapshot = { bytes + PREFIX_BYTES, size - PREFIX_BYTES, 0 };
        still_from_snapshot(still, forger->description, load_u32(bytes), &snapshot, NULL);
        set_snapshot_hash(snapshot.items, snapshot.count, still->hash);
    }
    if (kind == BLOCK_KEYFRAME
        || (kind == BLOCK_TICK && (forger->description->is_view || load_u32(bytes) == still->tick)))
        memcpy(bytes + HASH_AT, &still->hash, sizeof still->hash);
}

static void append_block(Forger* forger, Bytes* file, BlockKind kind, Slice contents)
{
    uint8_t* bytes = copy_exactly(contents);
    mend_hashes(forger, kind, bytes, (uint32_t)contents.size);
    Block sealed = append_sealed(file, (Block) { kind, (uint32_t)contents.size, bytes });
    memory_free(bytes);
    if (sealed.kind == BLOCK_HEADER) {
        still_free(&forger->still);
        description_destroy(forger->description);
        forger->description = description_read(sealed, NULL);
    } else if (sealed.kind == BLOCK_PATCH && forger->still.description) {
        still_patch(&forger->still, &(StoredTick) { .patch = sealed }, NULL);
    }
}

static void enclose(Forger* forger)
{
    Bytes *inner = &forger->files[forger->count - 2], *outer = inner + 1;
    append_sealed(outer, (Block) { BLOCK_ENCLOSURE, inner->count, inner->items });
    ARRAY_FREE(*inner);
    *inner = *outer;
    *outer = (Bytes) { 0 };
    forger->count--;
}

/* Returns how many there are. */
static uint32_t write_files(Slice input)
{
    Forger forger = { .count = 1 };
    FuzzPart part;
    for (int count = 0; count < MAX_BLOCKS && take_part(&input, &part); count++) {
        Bytes* file = &forger.files[forger.count - 1];
        uint32_t verb = part.verb % VERB_COUNT;
        if (verb < VERB_CHECKSUMMED)
            append_block(&forger, file, (BlockKind)verb, part.rest);
        else if (verb == VERB_CHECKSUMMED)
            append_checksummed(file, part.rest);
        else if (verb == VERB_BYTES)
            bytes_append(file, part.rest.bytes, part.rest.size);
        else if (verb == VERB_NEXT_FILE)
            forger.count += forger.count < MAX_FILES;
        else if (forger.count > 1)
            enclose(&forger);
    }
    for (uint32_t i = 0; i < forger.count; i++) {
        (void)remove(scratch_path(FILE_NAMES[i]));
        write_scratch(FILE_NAMES[i], forger.files[i].items ? (void*)forger.files[i].items : "", forger.files[i].count);
        ARRAY_FREE(forger.files[i]);
    }
    still_free(&forger.still);
    description_destroy(forger.description);
    return forger.count;
}

/* ---- Reading them, as the commands do ---- */

static void tell(const Finding* finding, const Witnesses* witnesses)
{
    json_decref(json_of_finding(finding, witnesses));
    finding_print(finding, witnesses);
}

static bool diff(const Witnesses* witnesses, const Rules* rules, bool as_page, rtk_error* error)
{
    Finding finding = { .cause = CAUSE_NONE };
    bool is_good = witnesses->count >= 2 && find_divergence(witnesses, rules, &finding, error);
    if (is_good && as_page) {
        WebPage page;
        page_of_finding(&page, &finding, witnesses, rules);
        page_free(&page);
    } else if (is_good) {
        tell(&finding, witnesses);
    }
    finding_free(&finding);
    return is_good;
}

static bool verify(Witnesses* witnesses, Witness* witness, const Rules* rules, rtk_error* error)
{
    Verdict verdict = { 0 };
    bool is_good = true;
    replay_init(&witness->replay, &witness->recording, rules);
    if (witness->is_view)
        FOR_EACH (stored, witness->recording.ticks)
            is_good = is_good && witness_state(witness, stored->row.tick, NULL, error);
    else
        is_good = replay_verify(&witness->replay, 0, &verdict, NULL, error);
    if (is_good && verdict.first_bad) {
        Witness* sides[2] = { witness, witness_add(witnesses, "") };
        Finding finding;
        explain_replay(witness, sides[1], &finding);
        tell(&finding, &(Witnesses) { sides, 2, 2 });
        finding_free(&finding);
    }
    return is_good && !verdict.first_bad;
}

static bool dump(Witness* witness, uint32_t tick, const Rules* rules, rtk_error* error)
{
    const Still* still = witness_state(witness, tick, rules, error);
    if (!still)
        return false;
    json_t* json = json_of_facts(&still->description->about);
    TickInput input;
    row_inputs_init(&input);
    const StoredTick* stored = witness_tick(witness, tick);
    if (recording_read_inputs(&witness->recording, stored, &input, NULL)
        && recording_description(&witness->recording, stored->epoch, NULL) == still->description)
        json_add_inputs(json, still, &input);
    tick_input_free(&input);
    json_add_still(json, still);
    json_decref(json);
    return true;
}

static bool make_replay_page(Witness* witness, const Rules* rules, rtk_error* error)
{
    WebPage page;
    page_init(&page, witness, NULL);
    bool is_good = page_add_recording(&page, witness, rules, 0, UINT32_MAX, error);
    page_finish(&page);
    page_free(&page);
    return is_good;
}

/* A client of each kind then joins, so that what was taken up is published and serialized too. */
static bool revive(Witness* witness, Setup setup, rtk_error* error)
{
    Sim* sim = start_sim_with(config_for(setup & SETUP_ARENA), (Conditions) { 0 }, 0);
    bool is_revived = server_revive_room(
        sim->server, SCENARIO_MATCH, &sim->server->config, &witness->recording, NULL, sim->network.now_us, error);
    if (is_revived) {
        add_client_with(sim, (rtk_client_desc) { .match = SCENARIO_MATCH, .mode = setup & SETUP_EXACT });
        sim_run(sim, (uint64_t)6 * SCENARIO_TICK_US);
    }
    sim_destroy(sim);
    return is_revived;
}

static bool use_witnesses(Witnesses* witnesses, Setup setup, Slice choices, rtk_error* error)
{
    uint8_t choice = take_byte(&choices), place = take_byte(&choices);
    const Rules* rules = choice & WITHOUT_GAME ? NULL : schema_for(setup)->rules;
    Use use = (choice & ~WITHOUT_GAME) % USE_COUNT;
    Witness* witness = witnesses->items[0];
    hash_log_write(stdout, witness, 0, UINT32_MAX);
    if (use == USE_DIFF || use == USE_DIFF_PAGE || witness->is_log)
        return diff(witnesses, rules, use == USE_DIFF_PAGE, error);
    if (use == USE_VERIFY)
        return verify(witnesses, witness, rules, error);
    if (use == USE_DUMP)
        return dump(witness, witness->recording.ticks.items[place % witness->recording.ticks.count].row.tick, rules,
                   error)
            || dump(witness, witness_first_tick(witness), rules, error);
    return use == USE_REVIVE ? revive(witness, setup, error) : make_replay_page(witness, rules, error);
}

static bool read_files(Slice input, rtk_error* error)
{
    FuzzPart first = { 0, input };
    take_part(&input, &first);
    uint32_t count = write_files(input);
    char paths[MAX_FILES][512];
    Witnesses witnesses = { 0 };
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < MIN(count, (uint32_t)MAX_FILES); i++) {
        (void)snprintf(paths[i], sizeof paths[i], "%s", scratch_path(FILE_NAMES[i]));
        is_good = witnesses_add_file(&witnesses, paths[i], error);
    }
    is_good = is_good && witnesses.count > 0 && use_witnesses(&witnesses, first.verb, first.rest, error);
    witnesses_free(&witnesses);
    return is_good;
}

void fuzz_run(Slice input)
{
    read_files(input, &(rtk_error) { 0 });
}

/* ---- Seeds ---- */

/* The tick and the hash come before what is compressed. */
static void add_block(Bytes* seed, Block block)
{
    bool is_packed = block.kind == BLOCK_HEADER || block.kind == BLOCK_KEYFRAME || block.kind == BLOCK_PATCH;
    uint32_t plain = block.kind == BLOCK_KEYFRAME ? 12 : block.kind == BLOCK_PATCH ? 4 : is_packed ? 0 : block.size;
    Bytes unpacked = { 0 };
    assert_true(!is_packed || block_unpack(block, &unpacked, NULL));
    seed_add(seed, block.kind, block.bytes, plain);
    bytes_append(seed, unpacked.items, unpacked.count);
    ARRAY_FREE(unpacked);
}

static void add_blocks(Bytes* seed, const uint8_t* bytes, size_t size)
{
    Block block;
    for (size_t at = OPENING_BYTES; block_read(bytes, size, &at, &block) == BLOCK_GOOD;)
        if (block.kind == BLOCK_ENCLOSURE)
            seed_add(seed, VERB_ENCLOSE, NULL, 0);
        else
            add_block(seed, block);
}

static void add_recording(Bytes* seed, const char* pattern)
{
    Text file = read_whole(only_match(pattern));
    Recording recording;
    assert_true(recording_read(&recording, (const uint8_t*)file.items, file.count, NULL));
    if (recording.enclosure.kind) {
        add_blocks(seed, recording.enclosure.bytes, recording.enclosure.size);
        seed_add(seed, VERB_NEXT_FILE, NULL, 0);
    }
    add_blocks(seed, (const uint8_t*)file.items, file.count);
    recording_free(&recording);
    ARRAY_FREE(file);
}

static void add_hash_log(Bytes* seed, const char* pattern)
{
    Witnesses witnesses = { 0 };
    char* text = NULL;
    size_t size = 0;
    FILE* stream = open_memstream(&text, &size);
    assert_true(witnesses_add_file(&witnesses, only_match(pattern), NULL));
    hash_log_write(stream, witnesses.items[0], 0, UINT32_MAX);
    assert_int_equal(fclose(stream), 0);
    seed_add(seed, VERB_BYTES, text, size);
    free(text);
    witnesses_free(&witnesses);
}

static void add_sealed_bytes(Bytes* seed, const char* pattern)
{
    Text file = read_whole(only_match(pattern));
    Block block;
    seed_add(seed, VERB_BYTES, file.items, OPENING_BYTES);
    for (size_t at = OPENING_BYTES; block_read((const uint8_t*)file.items, file.count, &at, &block) == BLOCK_GOOD;) {
        seed_add(seed, VERB_CHECKSUMMED, &(uint8_t) { (uint8_t)block.kind }, 1);
        bytes_append(seed, block.bytes, block.size);
    }
    ARRAY_FREE(file);
}

/* The second file may be NULL. A seed that no longer reads would leave the fuzzer at the door. */
static void save(Setup setup, uint32_t use, void (*add)(Bytes*, const char*), const char* first, const char* second)
{
    enum { DUMPED_PLACE = 2 };
    Bytes seed = { 0 };
    rtk_error error = { .message = "a seed was not read" };
    seed_add(&seed, setup, (uint8_t[]) { (uint8_t)use, DUMPED_PLACE }, 2);
    add(&seed, first);
    if (second) {
        seed_add(&seed, VERB_NEXT_FILE, NULL, 0);
        add(&seed, second);
    }
    if (!read_files((Slice) { seed.items, seed.count }, &error))
        fail_msg("%s: %s", first, error.message);
    seed_save(&seed);
}

#define SERVER "archive/server.rtk"
#define CLIENT "client.rtk"
#define INCIDENT "archive/" INCIDENTS_FOLDER "/*"

static void play(Setup setup, Plot plot)
{
    Scenario scenario = scenario_begin(setup | SETUP_ARCHIVE, plot, (Conditions) { 0 });
    scenario_play(&scenario);
}

static void save_desync(Setup mode)
{
    play(mode, PLOT_DESYNC);
    for (Use use = USE_DIFF; use <= USE_DIFF_PAGE; use++) {
        save(mode, use, add_recording, SERVER, CLIENT);
        save(mode, use, add_recording, INCIDENT, NULL);
    }
    save(mode, USE_DIFF | WITHOUT_GAME, add_recording, INCIDENT, NULL);
    if (mode & SETUP_EXACT) {
        save(mode, USE_DIFF, add_hash_log, SERVER, CLIENT);
    } else {
        for (Use use = USE_VERIFY; use <= USE_REPLAY_PAGE; use++)
            save(mode, use, add_recording, CLIENT, NULL);
    }
    assert_int_equal(remove(only_match(INCIDENT)), 0);
}

void fuzz_make_seeds(void)
{
    static const struct {
        Setup setup;
        Plot plot;
    } matches[] = { { SETUP_KEYS, PLOT_REQUESTS }, { SETUP_EXACT, PLOT_NEW_LEVEL }, { SETUP_ARENA, PLOT_PLAIN } };
    for (size_t i = 0; i < COUNT_OF(matches); i++) {
        play(matches[i].setup, matches[i].plot);
        for (Use use = USE_VERIFY; use < USE_COUNT; use++)
            save(matches[i].setup, use, add_recording, SERVER, NULL);
    }
    play(0, PLOT_ENDING);
    save(0, USE_REVIVE, add_recording, SERVER, NULL);
    save(0, USE_VERIFY, add_sealed_bytes, SERVER, NULL);
    play(SETUP_SCENE, PLOT_PLAIN);
    save(0, USE_REPLAY_PAGE | WITHOUT_GAME, add_recording, SERVER, NULL);
    save_desync(0);
    save_desync(SETUP_EXACT);
}
