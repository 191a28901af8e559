/* player ADDRESS thin|exact TICKS [record] */
#include "player.h"

#include <stdlib.h>
#include <string.h>

/* Not an argument, since Windows would pass that in its own code page. No one code page has all of these letters. */
#define RECORDING "año-матч-試合.rtk"

int main(int argc, char** argv)
{
    if (argc < 4)
        return 2;
    rtk_mode mode = strcmp(argv[2], "exact") == 0 ? RTK_EXACT : RTK_THIN;
    return !play(argv[1], mode, strtoul(argv[3], NULL, 10), argc > 4 ? RECORDING : NULL);
}
