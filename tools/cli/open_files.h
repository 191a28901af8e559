#pragma once

#include <sys/resource.h>

/* For a program that has a socket for each of many clients. */
static inline void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit) { limit.rlim_max, limit.rlim_max });
}
