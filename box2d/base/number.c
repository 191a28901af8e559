#include "box2d/base/number.h"

#include "box2d/base/memory.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* A client's program may have chosen a locale with a decimal comma. */
#ifdef _WIN32
/* Windows' own _strtod_l reads other forms than C's, so mingw's strtod is given a copy in the locale's spelling. */
static const char* scan_with_decimal_point(const char* text, double* value)
{
    const char* start = text + strspn(text, " \t\n\v\f\r");
    size_t length = strspn(start, "+-.0123456789abcdefABCDEFpPxX");
    char *copy = memcpy(memory_zeroed(length + 1), start, length), *point = strchr(copy, '.'), *end = NULL;
    if (point)
        *point = localeconv()->decimal_point[0];
    *value = strtod(copy, &end);
    const char* rest = end == copy ? text : start + (end - copy);
    memory_free(copy);
    return rest;
}
#else
static const char* scan_with_decimal_point(const char* text, double* value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        abort();
    char* end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end;
}
#endif

const char* number_scan(const char* text, double* value)
{
    const char* end = scan_with_decimal_point(text, value);
    return end != text && __builtin_isfinite(*value) ? end : NULL;
}

bool number_parse(const char* text, double* value)
{
    const char* end = number_scan(text, value);
    return end && !*end;
}
