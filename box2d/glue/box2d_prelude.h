/* What Box2D needs from outside its namespace. */
#pragma once

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Virtual destructors refer to operator delete, which Box2D never calls. Pointing it at free spares the C++ runtime. */
// NOLINTNEXTLINE(cert-dcl54-cpp,misc-new-delete-overloads,readability-redundant-declaration)
void operator delete(void* memory) noexcept __asm__("free");

/* Nor does it call a pure virtual function. gcc makes the reference to this handler weak by itself; clang does not. */
__asm__(".weak __cxa_pure_virtual");
