#include "tests/fuzz/harness/dice.h"

#include "box2d/base/random.h"
#include "tests/support/test.h"

#include <jansson.h>
#include <sodium.h>

static Random dice;

static const char* name(void)
{
    return "fixed";
}

static uint32_t roll(void)
{
    return (uint32_t)random_next(&dice);
}

static void fill(void* const buffer, const size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t*)buffer)[i] = (uint8_t)roll();
}

void dice_install(void)
{
    static randombytes_implementation fixed = { .implementation_name = name, .random = roll, .buf = fill };
    assert_true(randombytes_set_implementation(&fixed) == 0 && sodium_init() >= 0);
    json_object_seed(1);
}

void dice_reset(void)
{
    dice = random_stream(1, 0);
}
