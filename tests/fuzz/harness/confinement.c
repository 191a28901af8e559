/* Maps and config files name other files and hosts, and a fuzzer may make up any name. The linker sends the calls that
 * would follow one through here, so that no file outside the scratch folder is touched and no host is looked up. */
#include "proto/link/udp.h"
#include "server/cli/keys.h"
#include "server/scene/tiled/loader.h"
#include "tests/support/scratch.h"

__typeof__(open_link) __real_open_link, __wrap_open_link;
__typeof__(keys_read_file) __real_keys_read_file, __wrap_keys_read_file;
__typeof__(udp_parse_address) __real_udp_parse_address, __wrap_udp_parse_address;

static bool stays_within(const char* relative_path, rtk_error* error)
{
    return (relative_path[0] != '/' && !strstr(relative_path, ".."))
        || FAIL(error, RTK_ERROR_SYSTEM, "it is outside the scratch folder");
}

bool __wrap_open_link(Loader* loader, const char* from, const char* link, const char* type, Source* file)
{
    return stays_within(link, loader->error) && __real_open_link(loader, from, link, type, file);
}

bool __wrap_keys_read_file(const char* path, KeyRing* keys, rtk_error* error)
{
    const char* folder = scratch_path("");
    return stays_within(strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : "/", error)
        && __real_keys_read_file(path, keys, error);
}

bool __wrap_udp_parse_address(
    const char* text, uint16_t default_port, bool may_look_up, rtk_address* address, rtk_error* error)
{
    (void)may_look_up;
    return __real_udp_parse_address(text, default_port, false, address, error);
}
