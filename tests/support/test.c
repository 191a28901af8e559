#include "tests/support/test.h"

void check_between(double value, double low, double high, const char* what, const char* file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", what, value, low, high);
    _fail(file, line);
}

void check_contains(const char* text, const char* part, const char* file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

uint32_t seed_count(uint32_t usual)
{
    const char* wanted = getenv("SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : usual;
}
