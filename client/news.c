#include "client/news.h"

/* Each replayed event is compared with all of them. What finds no room is told when it is certain. */
enum { MAX_FORESEEN = 512 };

void news_free(News* news)
{
    ARRAY_FREE(news->foreseen);
    ARRAY_FREE(news->early);
    ARRAY_FREE(news->out);
}

rtk_news* news_add(News* news, rtk_news_kind kind)
{
    ARRAY_PUSH(news->out) = (rtk_news) { .kind = kind, .player = RTK_NOBODY };
    return &news->out.items[news->out.count - 1];
}

static void tell(News* news, rtk_news_kind kind, const Remembered* memory)
{
    rtk_news* told = news_add(news, kind);
    told->player = memory->event.player;
    told->id = memory->id;
    told->type = memory->event.type;
    told->tick = memory->tick;
    told->about = memory->event.about;
    memcpy(told->data, memory->event.data, sizeof memory->event.data);
}

/* The wire carries the low half of a source. */
static Remembered* find_nearest(const News* news, uint32_t tick, const GameEvent* event, bool must_be_undone)
{
    Remembered* nearest = NULL;
    uint32_t least_gap = news->tolerance_ticks + 1;
    FOR_EACH (memory, news->foreseen) {
        uint32_t gap = MAX(memory->tick, tick) - MIN(memory->tick, tick);
        if (gap < least_gap && memory->event.type == event->type
            && (uint32_t)memory->event.source == (uint32_t)event->source && (memory->was_undone || !must_be_undone)) {
            nearest = memory;
            least_gap = gap;
        }
    }
    return nearest;
}

void news_undo(News* news, uint32_t tick)
{
    FOR_EACH (memory, news->foreseen)
        memory->was_undone |= memory->tick > tick;
}

void news_foresee(News* news, uint32_t tick, const GameEvent* event)
{
    if (tick <= news->certain_tick)
        return;
    Remembered* again = find_nearest(news, tick, event, true);
    if (again) {
        *again = (Remembered) { *event, again->id, tick, false };
        return;
    }
    if (news->foreseen.count == MAX_FORESEEN)
        return;
    ARRAY_PUSH(news->foreseen) = (Remembered) { *event, ++news->last_id, tick, false };
    tell(news, RTK_NEWS_PREDICTED, &news->foreseen.items[news->foreseen.count - 1]);
}

void news_confirm(News* news, uint32_t tick, const GameEvent* event)
{
    news->certain_tick = MAX(news->certain_tick, tick);
    Remembered* foreseen = find_nearest(news, tick, event, false);
    if (!foreseen) {
        ARRAY_PUSH(news->early) = (Remembered) { *event, ++news->last_id, tick, false };
        return;
    }
    tell(news, RTK_NEWS_CONFIRMED, &(Remembered) { *event, foreseen->id, tick, false });
    const Remembered* end = news->foreseen.items + news->foreseen.count--;
    memmove(foreseen, foreseen + 1, (size_t)(end - foreseen - 1) * sizeof *foreseen);
}

static void tell_up_to(News* news, Memories* memories, uint32_t tick, rtk_news_kind kind)
{
    uint32_t kept = 0;
    FOR_EACH (memory, *memories)
        if (memory->tick <= tick)
            tell(news, kind, memory);
        else
            memories->items[kept++] = *memory;
    memories->count = kept;
}

void news_settle(News* news, uint32_t final_tick, uint32_t shown_tick)
{
    tell_up_to(news, &news->foreseen, final_tick - MIN(final_tick, news->tolerance_ticks), RTK_NEWS_CANCELLED);
    tell_up_to(news, &news->early, shown_tick, RTK_NEWS_HAPPENED);
}

void news_settle_all(News* news)
{
    news_settle(news, UINT32_MAX, UINT32_MAX);
}
