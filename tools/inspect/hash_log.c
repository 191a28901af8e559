#include "tools/inspect/hash_log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define OPENING "retick-hashes"

/* The rest of a log's facts are of its build. */
static const char* const ABOUT[] = { "match_id", "match", "started", "source", "holds" };

/* A name may be anyone's text, and must not pass for a field. */
static void write_escaped(FILE* to, const char* text)
{
    for (; *text; text++)
        (void)fprintf(to, strchr(" =%+", *text) ? *text == ' ' ? "+" : "%%%02X" : "%c", *text);
}

static void write_facts(FILE* to, const Facts* facts)
{
    FOR_EACH (fact, *facts) {
        (void)fputc(' ', to);
        write_escaped(to, fact->name);
        (void)fputc('=', to);
        write_escaped(to, fact->value);
    }
}

void hash_log_write(FILE* to, const Witness* witness, uint32_t from_tick, uint32_t to_tick)
{
    (void)fputs("# " OPENING "=1", to);
    write_facts(to, &witness->about);
    write_facts(to, &witness->build);
    (void)fputc('\n', to);
    FOR_EACH (stored, witness->recording.ticks) {
        const Row* row = &stored->row;
        if (row->tick < from_tick || row->tick > to_tick)
            continue;
        (void)fprintf(to, "tick=%u state=%016" PRIx64, row->tick, row->hash);
        if (row->flags & ROW_HAS_INPUTS)
            (void)fprintf(to, " inputs=%08x", row->inputs_hash);
        for (uint32_t section = 0; section < MIN(row->section_count, witness->sections.count); section++)
            (void)fprintf(to, " %s=%04x", witness->sections.items[section].text, row_section(row, section));
        (void)fputc('\n', to);
    }
}

/* ---- Reading ---- */

/* It reads name=value words and skips all else, so quoting, time stamps and wrapped lines do no harm. */
typedef struct {
    Witnesses* witnesses;
    const char* path;
    Witness* witness;
    bool is_in_opening;
    Row* row; /* that later words belong to */
    int64_t tick; /* that was named last, until its state is; or -1 */
} Reader;

static bool read_hex(const char* text, size_t digits, uint64_t* value)
{
    *value = strtoull(text, NULL, 16);
    return strspn(text, "0123456789abcdefABCDEF") == digits;
}

static void begin_log(Reader* reader)
{
    if (!reader->witness || reader->witness->recording.ticks.count > 0)
        reader->witness = witness_add(reader->witnesses, reader->path);
    reader->witness->is_log = true;
    reader->witness->about.count = reader->witness->build.count = 0;
    reader->row = NULL;
}

static void take_fact(const Reader* reader, const char* name, char* value)
{
    char* to = value;
    for (const char* from = value; *from; from++) {
        bool is_escape = *from == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2]);
        *to++ = (char)(is_escape ? strtol((char[]) { from[1], from[2], 0 }, NULL, 16) : *from == '+' ? ' ' : *from);
        from += is_escape ? 2 : 0;
    }
    *to = '\0';
    Facts* facts = &reader->witness->build;
    for (size_t i = 0; i < COUNT_OF(ABOUT); i++)
        facts = strcmp(name, ABOUT[i]) == 0 ? &reader->witness->about : facts;
    if (facts->count < MAX_FACTS)
        facts_add(facts, name, value);
    reader->witness->is_view = strcmp(fact_of(&reader->witness->about, "holds"), "view") == 0;
}

/* A tick that goes back starts another log: two were pasted one after the other. */
static void begin_row(Reader* reader, uint64_t hash)
{
    if (!reader->witness
        || (reader->witness->recording.ticks.count > 0 && reader->tick <= witness_last_tick(reader->witness)))
        begin_log(reader);
    Recording* recording = &reader->witness->recording;
    ARRAY_PUSH(recording->ticks) = (StoredTick) { .row = { .tick = (uint32_t)reader->tick, .hash = hash } };
    reader->row = &recording->ticks.items[recording->ticks.count - 1].row;
    reader->is_in_opening = false;
    reader->tick = -1;
}

/* Sections come in one order. A line that was cut short has the first few. */
static void take_section(const Reader* reader, const char* name, uint64_t hash)
{
    Witness* witness = reader->witness;
    uint32_t section = reader->row->section_count;
    if (section == witness->sections.count && section < MAX_SECTIONS)
        (void)snprintf(ARRAY_PUSH(witness->sections).text, sizeof(SectionName), "%.31s", name);
    if (section == witness->sections.count || strcmp(witness->sections.items[section].text, name) != 0)
        return;
    reader->row->section_count++;
    ARRAY_PUSH(witness->file) = (char)hash;
    ARRAY_PUSH(witness->file) = (char)(hash >> 8);
}

static void take_word(Reader* reader, const char* name, char* value)
{
    uint64_t number = 0;
    if (strcmp(name, OPENING) == 0) {
        begin_log(reader);
        reader->is_in_opening = true;
    } else if (strcmp(name, "tick") == 0) {
        number = strtoull(value, NULL, 10);
        reader->tick = isdigit((uint8_t)value[0]) && number <= UINT32_MAX ? (int64_t)number : -1;
        reader->row = NULL;
    } else if (strcmp(name, "state") == 0 && reader->tick >= 0 && read_hex(value, 16, &number)) {
        begin_row(reader, number);
    } else if (reader->is_in_opening) {
        take_fact(reader, name, value);
    } else if (reader->row && strcmp(name, "inputs") == 0 && reader->row->section_count == 0
        && read_hex(value, 8, &number)) {
        reader->row->inputs_hash = (uint32_t)number;
        reader->row->flags = ROW_HAS_INPUTS;
    } else if (reader->row && read_hex(value, 4, &number)) {
        take_section(reader, name, number);
    }
}

/* Everything that matters is ASCII, so without their zeros and no-break spaces UTF-16 and web pages read as it does. */
static void simplify(Text* text)
{
    uint32_t kept = 0;
    for (uint32_t at = 0; at < text->count; at++) {
        bool is_no_break = at + 1 < text->count && memcmp(text->items + at, "\xC2\xA0", 2) == 0;
        if (text->items[at] != 0)
            text->items[kept++] = (char)(is_no_break ? ' ' : text->items[at]);
        at += is_no_break;
    }
    text->count = kept;
    ARRAY_PUSH(*text) = '\0';
}

static void point_at_sections(Witness* witness)
{
    size_t at = 0;
    FOR_EACH (stored, witness->recording.ticks) {
        stored->row.sections = stored->row.section_count ? (const uint8_t*)witness->file.items + at : NULL;
        at += 2 * (size_t)stored->row.section_count;
    }
}

bool hash_log_read(Witnesses* witnesses, const char* path, Text* text, rtk_error* error)
{
    uint32_t first = witnesses->count;
    Reader reader = { witnesses, path, .tick = -1 };
    simplify(text);
    char* rest = NULL;
    for (char* word = strtok_r(text->items, " \t\r\n", &rest); word && witnesses->count <= MAX_WITNESSES;
         word = strtok_r(NULL, " \t\r\n", &rest)) {
        char *equals = strchr(word, '='), *name = equals;
        while (name && name > word
            && (isalpha((uint8_t)name[-1]) || name[-1] == '_' || (name[-1] == '-' && name - 1 > word)))
            name--;
        if (equals)
            *equals = '\0', take_word(&reader, name, equals + 1);
    }
    for (uint32_t i = first; i < witnesses->count; i++)
        point_at_sections(witnesses->items[i]);
    if (reader.witness && reader.witness->recording.ticks.count == 0)
        return FAIL(error, RTK_ERROR_FORMAT, "it has the first line of a hash log, but no ticks after that");
    return reader.witness
        || FAIL(error, RTK_ERROR_FORMAT,
            "this is no retick recording, and has no hash log's lines such as tick=7 state=0123456789abcdef");
}
