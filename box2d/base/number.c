#include "box2d/base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

const char* number_scan(const char* text, double* value)
{
    /* A client's program may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        abort();
    char* end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && isfinite(*value) ? end : NULL;
}

bool number_parse(const char* text, double* value)
{
    const char* end = number_scan(text, value);
    return end && !*end;
}
