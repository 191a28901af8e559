#include "tools/inspect/module_image.h"

#include "box2d/base/error.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { MAX_MODULE_BYTES = 1 << 30 };

typedef ElfW(Ehdr) FileHeader;
typedef ElfW(Phdr) Segment;
typedef ElfW(Shdr) Section;
typedef ElfW(Sym) Symbol;

/* Of an array in the file. It is zeros if it lies outside: the loader reads no sections, so they may be anything. */
static void read_item(const ModuleImage* image, uint64_t offset, uint64_t index, void* item, size_t size)
{
    if (offset <= image->file.count && index < (image->file.count - offset) / size)
        memcpy(item, image->file.items + offset + index * size, size);
    else
        memset(item, 0, size);
}

/* The bytes between a sanitized module's variables are off limits to all but this. */
__attribute__((no_sanitize("address"))) static uint8_t live_byte(const ModuleImage* image, size_t at)
{
    return ((const volatile uint8_t*)image->base)[image->data_start + at];
}

bool module_image_open(ModuleImage* image, void* module, rtk_error* error)
{
    struct link_map* map = NULL;
    if (dlinfo(module, RTLD_DI_LINKMAP, &map) != 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot look into the game: %s", dlerror());
    if (!file_read(map->l_name, MAX_MODULE_BYTES, &image->file, error))
        return FAIL_AT(error, "%s", map->l_name);
    image->base = (const uint8_t*)map->l_addr; // NOLINT(performance-no-int-to-ptr)
    FileHeader header;
    read_item(image, 0, 0, &header, sizeof header);
    /* Where there are two, the first is only for the loader to write. */
    for (uint32_t i = 0; i < header.e_phnum; i++) {
        Segment segment;
        read_item(image, header.e_phoff, i, &segment, sizeof segment);
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_W) {
            image->data_start = segment.p_vaddr;
            image->data_size = segment.p_memsz;
        }
    }
    image->data_as_loaded = memory_allocate(image->data_size + 1);
    for (size_t at = 0; at < image->data_size; at++)
        image->data_as_loaded[at] = live_byte(image, at);
    return true;
}

void module_image_close(ModuleImage* image)
{
    ARRAY_FREE(image->file);
    memory_free(image->data_as_loaded);
}

typedef bool SymbolTest(const ModuleImage* image, const Symbol* symbol, const char* name);

static void list_from_table(ModuleImage* image, const Section* table, const Section* strings, SymbolTest* is_wanted)
{
    for (uint64_t i = 0; i < MIN(table->sh_size, (uint64_t)image->file.count) / sizeof(Symbol); i++) {
        Symbol symbol;
        read_item(image, table->sh_offset, i, &symbol, sizeof symbol);
        uint64_t at = MIN(strings->sh_offset + symbol.st_name, (uint64_t)image->file.count);
        char name[96];
        (void)snprintf(name, sizeof name, "%.*s", (int)(image->file.count - at), image->file.items + at);
        size_t used = strlen(image->names);
        if (is_wanted(image, &symbol, name))
            (void)snprintf(image->names + used, sizeof image->names - used, used ? ", %s" : "%s", name);
    }
}

static const char* list_symbols(ModuleImage* image, uint32_t table_type, SymbolTest* is_wanted)
{
    FileHeader header;
    read_item(image, 0, 0, &header, sizeof header);
    image->names[0] = '\0';
    for (uint32_t i = 0; i < header.e_shnum; i++) {
        Section table, strings;
        read_item(image, header.e_shoff, i, &table, sizeof table);
        read_item(image, header.e_shoff, table.sh_link, &strings, sizeof strings);
        if (table.sh_type == table_type)
            list_from_table(image, &table, &strings, is_wanted);
    }
    text_make_printable(image->names);
    return image->names[0] ? image->names : NULL;
}

static bool has_changed(const ModuleImage* image, size_t start, size_t size)
{
    for (size_t at = start; at < image->data_size && at - start < size; at++)
        if (live_byte(image, at) != image->data_as_loaded[at])
            return true;
    return false;
}

static bool is_changed_variable(const ModuleImage* image, const Symbol* symbol, const char* name)
{
    return name[0] && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT
        && has_changed(image, symbol->st_value - image->data_start, symbol->st_size);
}

const char* module_changed_variables(ModuleImage* image)
{
    if (!has_changed(image, 0, image->data_size))
        return NULL;
    const char* names = list_symbols(image, SHT_SYMTAB, is_changed_variable);
    return names ? names : "(a module that is not stripped would name them)";
}

static bool is_inexact_import(const ModuleImage* image, const Symbol* symbol, const char* name)
{
    /* Each stands for its float form too. */
    static const char* const inexact[] = { "sin", "cos", "tan", "sincos", "asin", "acos", "atan", "atan2", "sinh",
        "cosh", "tanh", "exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p", "pow", "hypot", "cbrt",
        "fmin", "fmax", "rand", "rand_r", "random", "drand48", "lrand48", "arc4random", "getrandom", "time", "clock",
        "clock_gettime", "gettimeofday" };
    (void)image;
    for (size_t i = 0; i < COUNT_OF(inexact) && symbol->st_shndx == SHN_UNDEF; i++) {
        size_t length = strlen(inexact[i]);
        if (strncmp(name, inexact[i], length) == 0 && (!name[length] || strcmp(name + length, "f") == 0))
            return true;
    }
    return false;
}

const char* module_inexact_imports(ModuleImage* image)
{
    return list_symbols(image, SHT_DYNSYM, is_inexact_import);
}
