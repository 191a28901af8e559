/* Keys, cookies and ids from a fixed seed, so that an input does the same on every run. */
#pragma once

void dice_install(void);
void dice_reset(void);
