#include "box2d/base/error.h"
#include "proto/link/token.h"
#include "tools/cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

static bool write_key(const char* path, rtk_error* error)
{
    char key[KEY_TEXT_BYTES];
    if (sodium_init() < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "libsodium could not start");
    key_create_text(key);
    if (strcmp(path, "-") == 0)
        return puts(key) >= 0;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0 && errno == EEXIST)
        return FAIL(error, RTK_ERROR_ARGUMENT, "%s exists, and a key is never overwritten", path);
    bool is_written = (file >= 0 && dprintf(file, "%s\n", key) > 0 && fsync(file) == 0)
        || FAIL(error, RTK_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0 && !is_written)
        unlink(path);
    close(file);
    return is_written;
}

int command_keygen(int argc, char** argv)
{
    const char* path = NULL;
    const CommandLine command = { "retick keygen",
        "Writes a new secret key to a file that only you can read, or with - to standard output. Give it to retickd "
        "--key, and to whatever makes connect tokens. Never ship it to players.",
        "FILE", .operand = &path };
    options_parse(&command, argc, argv);
    rtk_error error;
    return write_key(path, &error) ? 0 : report_error(command.name, &error);
}
