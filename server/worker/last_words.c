#include "server/worker/last_words.h"

#include "server/cli/fatal_signals.h"
#include "server/daemon/intercom.h"
#include "server/match/handover.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* More than any tick's inputs and notices come to. */
enum { SPARE_BYTES = 512 << 10 };

static Beacon* beacon;
static const Room* volatile running;
static off_t written = LAST_WORDS_OFFSET;

static void write_drafts(const Bytes* drafts)
{
    ssize_t size = drafts->count > 0 ? pwrite(BEACON_DESCRIPTOR, drafts->items, drafts->count, written) : 0;
    written += MAX(size, 0);
}

/* The game may have wrecked the heap. If this faults in turn, the process ends all the same. */
static void on_fatal_signal(int number)
{
    static uint8_t spare[SPARE_BYTES];
    if (running)
        room_write_last_words(running, write_drafts, &(Bytes) { spare, 0, sizeof spare });
    (void)raise(number);
}

bool beacon_light(void)
{
    beacon = mmap(NULL, sizeof *beacon, PROT_READ | PROT_WRITE, MAP_SHARED, BEACON_DESCRIPTOR, 0);
    catch_fatal_signals(on_fatal_signal);
    return beacon != MAP_FAILED;
}

void beacon_note(Activity activity, const char* match, const Room* room, uint64_t now_us)
{
    if (match)
        strncpy(beacon->match, match, sizeof beacon->match - 1);
    beacon->game_hash = room ? room->config->game_hash : 0;
    running = room;
    atomic_store_explicit(&beacon->since_us, now_us, memory_order_release);
    atomic_store_explicit(&beacon->activity, activity, memory_order_release);
}
