#include "server/match/config.h"

#include <stdarg.h>
#include <stdio.h>

ServerConfig server_defaults(void)
{
    return (ServerConfig) { .tick_rate = 60,
        .late_window_ms = 100,
        .empty_seconds = 10,
        .reconnect_seconds = 30,
        .send_rate = 60,
        .client_kbits = 1024,
        .threads = 1,
        .max_matches = 1024,
        .max_connections = 8192 };
}

void server_log(const ServerConfig* config, const char* format, ...)
{
    if (!config->log)
        return;
    char line[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    config->log(config->context, line);
}
