#include "tools/cli/link_options.h"

#include "box2d/base/error.h"

static bool needs(bool is_given, const char* option, bool is_other_given, const char* other, rtk_error* error)
{
    return !is_given || is_other_given || FAIL(error, RTK_ERROR_ARGUMENT, "%s needs %s", option, other);
}

static bool ends_before_next(const char* name, double length_ms, double every_ms, rtk_error* error)
{
    return every_ms == 0 || length_ms < every_ms
        || FAIL(error, RTK_ERROR_ARGUMENT, "--%s-every is %.10g ms, but must be more than the %.10g ms that one lasts",
            name, every_ms, length_ms);
}

/* At least one datagram gets through between two runs. */
static bool bursts_can_lose_enough(const Conditions* link, rtk_error* error)
{
    double most_percent = 100 * link->loss_burst / (link->loss_burst + 1);
    return link->loss_burst == 0 || link->loss_percent <= most_percent
        || FAIL(error, RTK_ERROR_ARGUMENT, "runs of --burst %g can lose at most %.4g%%, which is less than --loss %g",
            link->loss_burst, most_percent, link->loss_percent);
}

bool link_options_check(const Conditions* link, rtk_error* error)
{
    bool is_capped = link->down_kbits > 0 || link->up_kbits > 0;
    return needs(link->loss_burst > 0, "--burst", link->loss_percent > 0, "--loss", error)
        && needs(link->queue_ms != DEFAULT_QUEUE_MS, "--queue", is_capped, "--down-kbits or --up-kbits", error)
        && needs(link->spike_ms > 0, "--spike", link->spike_every_ms > 0, "--spike-every", error)
        && needs(link->spike_every_ms > 0, "--spike-every", link->spike_ms > 0, "--spike", error)
        && needs(
            link->spike_length_ms != DEFAULT_SPIKE_LENGTH_MS, "--spike-length", link->spike_ms > 0, "--spike", error)
        && needs(link->outage_ms > 0, "--outage", link->outage_every_ms > 0, "--outage-every", error)
        && needs(link->outage_every_ms > 0, "--outage-every", link->outage_ms > 0, "--outage", error)
        && ends_before_next("spike", link->spike_length_ms, link->spike_every_ms, error)
        && ends_before_next("outage", link->outage_ms, link->outage_every_ms, error)
        && bursts_can_lose_enough(link, error);
}
