/* A token bucket: so much a second, of which so much can be saved up. A zeroed one starts full. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double spent;
    uint64_t at_us;
} Allowance;

static inline bool allowance_spend(
    Allowance* allowance, uint64_t now_us, double amount, double per_second, double burst)
{
    double spent =
        allowance->spent - (now_us > allowance->at_us ? (double)(now_us - allowance->at_us) * per_second / 1e6 : 0);
    *allowance = (Allowance) { spent > 0 ? spent : 0, now_us };
    if (allowance->spent + amount > burst)
        return false;
    allowance->spent += amount;
    return true;
}
