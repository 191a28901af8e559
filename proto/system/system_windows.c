#include "proto/system/system.h"

#include "box2d/base/memory.h"

#include <errno.h>
#include <windows.h>

uint64_t monotonic_us(void)
{
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t count = (uint64_t)counter.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return count / rate * 1000000 + count % rate * 1000000 / rate;
}

/* fopen would read the path in the user's code page. */
FILE* file_create(const char* path)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (length == 0) {
        errno = EILSEQ;
        return NULL;
    }
    wchar_t* wide = memory_allocate((size_t)length * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    FILE* file = _wfopen(wide, L"wbN");
    int cause = errno;
    memory_free(wide);
    errno = cause;
    return file;
}
