/* Where a daemon keeps things. docs/server.md lists them. */
#pragma once

#include <limits.h>
#include <retick/base.h>

#define ADDRESS_FILE "address"
#define ADMIN_FILE "admin"
#define ADMIN_TOKEN_FILE "admin-token"
#define LIVE_FOLDER "live"
#define MODULES_FOLDER "modules"

typedef struct {
    char text[PATH_MAX];
} FilePath;

__attribute__((format(printf, 2, 3))) FilePath path_in(const char* folder, const char* format, ...);

/* That of a daemon on that port which was given no --data. */
bool default_data_folder(uint16_t port, FilePath* folder, rtk_error* error);

/* It appears whole or not at all, and only its owner can read it. */
bool write_file_whole(const char* path, const void* bytes, size_t size, rtk_error* error);

/* Its first line, without the space around it. */
bool read_first_line(const char* path, char* line, size_t capacity, rtk_error* error);

/* For a command that is printed to be pasted: in quotes, if a shell would need them. */
FilePath shell_word(const char* path);
