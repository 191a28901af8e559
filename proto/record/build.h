/* What made this library, for recordings to name. */
#pragma once

extern const char BUILD_REVISION[], BUILD_COMPILER[], BUILD_PLATFORM[], BUILD_OPTIMIZED[];
