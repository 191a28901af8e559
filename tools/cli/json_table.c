#include "tools/cli/json_table.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"

#include <string.h>

enum { MAX_COLUMNS = 16 };

typedef struct {
    char text[256];
} Cell;

/* With no row, it is the heading. */
static Cell cell_at(const json_t* row, const char* column)
{
    Cell cell;
    size_t length = strcspn(column, " ");
    const json_t* value = json_object_getn(row, column, length);
    if (!row)
        (void)snprintf(cell.text, sizeof cell.text, "%.*s", (int)length, column);
    else if (json_is_integer(value))
        (void)snprintf(cell.text, sizeof cell.text, "%lld", json_integer_value(value));
    else
        (void)snprintf(cell.text, sizeof cell.text, "%s", json_is_string(value) ? json_string_value(value) : "-");
    text_make_printable(cell.text);
    return cell;
}

void print_json_table(const json_t* rows, const char* columns)
{
    const char* names[MAX_COLUMNS];
    size_t count = 0, widths[MAX_COLUMNS] = { 0 };
    for (const char* name = columns; name && count < MAX_COLUMNS; name = strchr(name, ' '))
        names[count++] = name += *name == ' ';
    /* The row before the first is not there, and so is the heading. */
    for (size_t row = 0; row <= json_array_size(rows); row++)
        for (size_t i = 0; i < count; i++)
            widths[i] = MAX(widths[i], strlen(cell_at(json_array_get(rows, row - 1), names[i]).text));
    for (size_t row = 0; row <= json_array_size(rows); row++)
        for (size_t i = 0; i < count; i++)
            printf(i + 1 < count ? "%-*s  " : "%-*s\n", i + 1 < count ? (int)widths[i] : 0,
                cell_at(json_array_get(rows, row - 1), names[i]).text);
}
