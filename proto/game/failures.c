#include "proto/game/failures.h"

#include "box2d/base/error.h"
#include "box2d/base/hash.h"

#include <stdio.h>
#include <string.h>

OccasionText occasion_text(Occasion occasion)
{
    OccasionText it;
    (void)snprintf(it.text, sizeof it.text, "at tick %u%s%s%s%.63s%s", occasion.tick, occasion.callback ? ", in " : "",
        occasion.callback ? occasion.callback : "", occasion.kind ? " of " : "", occasion.kind ? occasion.kind : "",
        occasion.is_on_thin_client ? " on a thin client" : "");
    return it;
}

static uint64_t hash_without_numbers(const char* text)
{
    static const char numerals[] = "0123456789.-";
    uint64_t hash = 0;
    for (size_t length = 0; *text; text += length + strspn(text + length, numerals)) {
        length = strcspn(text, numerals);
        hash = hash_bytes(text, length, hash);
    }
    return hash;
}

Failure failure_of(Occasion occasion, const char* function, const char* message)
{
    Failure failure;
    (void)snprintf(failure.text, sizeof failure.text, "%s: %s%s%s", occasion_text(occasion).text,
        function ? function : "", function ? ": " : "", message);
    text_make_printable(failure.text);
    failure.signature = hash_without_numbers(failure.text);
    return failure;
}

bool failures_add(Failures* failures, const Failure* failure)
{
    FOR_EACH (known, *failures)
        if (known->signature == failure->signature)
            return false;
    if (failures->count == MAX_FAILURES)
        return false;
    ARRAY_PUSH(*failures) = *failure;
    return true;
}
