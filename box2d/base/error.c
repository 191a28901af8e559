#include "box2d/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(rtk_error* error, rtk_error_code code, const char* format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    text_make_printable(error->message);
    error->code = code;
}

void error_locate(rtk_error* error, const char* format, ...)
{
    if (!error)
        return;
    rtk_error cause = *error;
    char place[sizeof cause.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set(error, cause.code, "%s: %s", place, cause.message);
}

/* The length of the printable character that starts here, or 0. */
static size_t printable_length(const uint8_t* at)
{
    if (at[0] < 0x80)
        return at[0] >= 0x20 && at[0] != 0x7F;
    size_t length = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    uint32_t point = at[0] & (0xFFU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (at[i] & 0x3FU);
    }
    static const uint32_t least[] = { [2] = 0xA0, [3] = 0x800, [4] = 0x10000 };
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return at[0] >= 0xC2 && at[0] <= 0xF4 && point >= least[length] && point <= 0x10FFFF && !is_surrogate ? length : 0;
}

bool text_make_printable(char* text)
{
    bool was_printable = true;
    while (*text) {
        size_t length = printable_length((const uint8_t*)text);
        if (length == 0) {
            *text = '?';
            was_printable = false;
        }
        text += length ? length : 1;
    }
    return was_printable;
}
