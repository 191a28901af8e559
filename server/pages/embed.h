#pragma once

/* Defines a string that holds a text file, by its path from the project's root. The Makefile must list the file as a
 * prerequisite of the object. */
#define EMBED_TEXT(name, path)                                                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                           \
    extern const char name[] __attribute__((visibility("hidden")))
