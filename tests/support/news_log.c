#include "tests/support/news_log.h"

static void add_news(void* context, SimClient* client)
{
    NewsLog* log = context;
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(client->client, &count);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(log->items) = news[i];
}

NewsLog* keep_news(SimClient* client)
{
    client->after_frame = add_news;
    return client->hook_context = NEW(NewsLog);
}

void free_news(NewsLog* log)
{
    ARRAY_FREE(log->items);
    memory_free(log);
}

uint32_t count_news(const NewsLog* log, rtk_news_kind kind, uint32_t type)
{
    uint32_t count = 0;
    FOR_EACH (news, log->items)
        count += news->kind == kind && (type == ANY_TYPE || news->type == type);
    return count;
}

uint32_t count_told(const NewsLog* log, uint32_t type)
{
    return count_news(log, RTK_NEWS_PREDICTED, type) + count_news(log, RTK_NEWS_HAPPENED, type);
}

const rtk_news* last_news(const NewsLog* log, rtk_news_kind kind)
{
    const rtk_news* last = NULL;
    FOR_EACH (news, log->items)
        last = news->kind == kind ? news : last;
    assert_non_null(last);
    return last;
}

void expect_each_prediction_settled(const NewsLog* log)
{
    FOR_EACH (news, log->items) {
        uint32_t told = 0, predicted = 0, settled = 0;
        if (news->kind > RTK_NEWS_CANCELLED)
            continue;
        FOR_EACH (other, log->items) {
            told += other->id == news->id && other->kind <= RTK_NEWS_PREDICTED;
            predicted += other->id == news->id && other->kind == RTK_NEWS_PREDICTED;
            settled +=
                other->id == news->id && (other->kind == RTK_NEWS_CONFIRMED || other->kind == RTK_NEWS_CANCELLED);
        }
        assert_true(told == 1 && settled == predicted);
    }
}
