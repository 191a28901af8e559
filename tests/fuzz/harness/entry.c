/* What libFuzzer calls. With FUZZ_SEEDS_TO in the environment, the program writes its seeds to that folder and ends.
 * FUZZ_STOP_AFTER is in seconds of processor time, which libFuzzer's own limit does not count. */
#include "box2d/base/bytes.h"
#include "box2d/base/random.h"
#include "tests/fuzz/harness/dice.h"
#include "tests/fuzz/harness/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int* argc, char*** argv);
int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t capacity);

static long stop_after_seconds;
static long input_count;
static int log_descriptor;

static long processor_seconds(void)
{
    return clock() / CLOCKS_PER_SEC;
}

static void log_totals(void)
{
    dprintf(log_descriptor, "TOTAL: %ld inputs in %ld s of processor time\n", input_count, processor_seconds());
}

int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    (void)argc, (void)argv;
    /* Outside a test, cmocka would otherwise exit without a stack trace. */
    setenv("CMOCKA_TEST_ABORT", "1", true);
    dice_install();
    if (getenv("FUZZ_SEEDS_TO")) {
        fuzz_make_seeds();
        exit(0);
    }
    const char* limit = getenv("FUZZ_STOP_AFTER");
    stop_after_seconds = limit ? strtol(limit, NULL, 10) : 0;
    log_descriptor = dup(STDERR_FILENO);
    return atexit(log_totals);
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size)
{
    dice_reset();
    fuzz_run((Slice) { bytes, size });
    input_count++;
    return 0;
}

/* ---- Mutations that know about parts ---- */

typedef struct {
    size_t from, to; /* its verb, and the end of its contents */
} Extent;

/* Every part is as likely as any other, or else every byte is. */
static Extent choose_part(Slice input, Random* random)
{
    const uint8_t* start = input.bytes;
    size_t wanted = random_below(random, 2) ? random_below(random, (uint32_t)input.size) : SIZE_MAX;
    Extent chosen = { 0, 0 };
    FuzzPart part;
    for (uint32_t count = 1, from = 0; take_part(&input, &part); count++, from = (uint32_t)(input.bytes - start))
        if (wanted == SIZE_MAX ? random_below(random, count) == 0 : from <= wanted)
            chosen = (Extent) { from, (size_t)(part.rest.bytes - start) + part.rest.size };
    return chosen;
}

/* Records are rows of words, and a random word is seldom a count, an id or a float that passes a range check. */
static void replace_word(uint8_t* words, size_t count, Random* random)
{
    static const float floats[] = { -0.0f, 1e-45f, 1e-38f, 1e-20f, 1e-6f, 0.005f, 0.5f, 1, 3.1415927f, 100, 4000, 1e5f,
        1e6f, 1e9f, 1e12f, 1e19f, 3e38f, __builtin_inff(), __builtin_nanf("") };
    static const uint32_t wholes[] = { 0, 0, 1, 2, 3, 31, 32, 33, 63, 64, 255, 256, 0xFFFF, 0x10000, 0xFFFFF, 0x1000000,
        INT32_MAX, UINT32_MAX - 1, UINT32_MAX };
    uint8_t* word = words + 4 * (size_t)random_below(random, (uint32_t)count);
    uint32_t way = random_below(random, 4);
    if (way == 0)
        store_float(word, floats[random_below(random, COUNT_OF(floats))] * (random_below(random, 3) ? 1.0f : -1.0f));
    else if (way == 1)
        store_u32(word, wholes[random_below(random, COUNT_OF(wholes))]);
    else if (way == 2)
        store_u32(word, load_u32(word) + random_below(random, 5) - 2);
    else
        store_u32(word, load_u32(words + 4 * (size_t)random_below(random, (uint32_t)count)));
}

static size_t mutate_part(uint8_t* bytes, size_t size, size_t capacity, Extent part)
{
    size_t tail = size - part.to, length = part.to - part.from;
    memmove(bytes + capacity - tail, bytes + part.to, tail);
    length = LLVMFuzzerMutate(bytes + part.from, length, capacity - tail - part.from);
    memmove(bytes + part.from + length, bytes + capacity - tail, tail);
    return part.from + length + tail;
}

static size_t copy_part(uint8_t* bytes, size_t size, Extent part, size_t to)
{
    size_t length = part.to - part.from, added = length + MARK_BYTES;
    memmove(bytes + to + added, bytes + to, size - to);
    memmove(bytes + to, bytes + part.from + (part.from >= to ? added : 0), length);
    memcpy(bytes + to + length, PART_MARK, MARK_BYTES);
    return size + added;
}

size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t capacity, unsigned seed)
{
    /* libFuzzer would take an exit during an input for a crash. This one also gets the last check for leaks. */
    if (stop_after_seconds > 0 && processor_seconds() >= stop_after_seconds)
        exit(0);
    Random random = random_stream(seed, 0);
    Extent part = size > 0 && size <= capacity ? choose_part((Slice) { bytes, size }, &random) : (Extent) { 0, 0 };
    size_t length = part.to - part.from;
    uint32_t way = length > 0 ? random_below(&random, 16) : 0;
    if (way == 0)
        return LLVMFuzzerMutate(bytes, size, capacity);
    if (way == 1 && part.to < size) {
        memmove(bytes + part.from, bytes + part.to + MARK_BYTES, size - part.to - MARK_BYTES);
        return size - length - MARK_BYTES;
    }
    if (way == 2 && size + length + MARK_BYTES <= capacity)
        return copy_part(bytes, size, part, choose_part((Slice) { bytes, size }, &random).from);
    if (way < 8 && length > sizeof(uint32_t)) {
        replace_word(bytes + part.from + 1, (length - 1) / sizeof(uint32_t), &random);
        return size;
    }
    return mutate_part(bytes, size, capacity, part);
}
