/* Taking in the server's state messages, and the feed that rides on them. */
#include "client/play.h"

#include <math.h>
#include <stdio.h>

enum { EVENT_TOLERANCE_MS = 200 };

static bool begin_epoch(Play* play, const Control* epoch, rtk_error* error)
{
    Follower* follower = play->follower;
    /* The ticks that came before it may have events to tell. */
    if (follower->is_exact && play->predictor && !predictor_reconcile(play->predictor, error))
        return false;
    if (epoch->epoch.tick == 0 || epoch->epoch.tick > MAX_TICK)
        return FAIL(error, RTK_ERROR_FORMAT, "the server began an epoch at an impossible tick");
    if (play->predictor && !epoch->epoch.is_new_level)
        evidence_answer(&follower->evidence, &play->predictor->match->world->ring, epoch);
    evidence_write_file(&follower->evidence);
    evidence_set_seat(&follower->evidence, &follower->label, follower->player);
    play->inbox.epoch = (uint8_t)epoch->epoch.epoch;
    play->inbox.has_mismatch = play->inbox.has_asked_for_epoch = play->inbox.is_admitted = false;
    if (epoch->epoch.is_new_level || !play->predictor) {
        news_settle_all(&follower->news);
        follower->news.tolerance_ticks = ticks_in_ms(EVENT_TOLERANCE_MS, follower->label.tick_rate);
        rtk_news* news = news_add(&follower->news, RTK_NEWS_LEVEL);
        news->size = (uint32_t)snprintf(news->text, sizeof news->text, "%s", epoch->epoch.level);
        predictor_destroy(play->predictor);
        play->predictor = predictor_create(follower, error);
        play->is_playing = false;
        play->has_new_level = true;
    }
    return play->predictor && predictor_begin_epoch(play->predictor, epoch, error);
}

static bool take_control(Play* play, Entry entry, rtk_error* error)
{
    Follower* follower = play->follower;
    uint32_t max_players = follower->schema->rules->max_players;
    Control control;
    bool is_read = control_read(entry.bytes, entry.size, &control);
    if (is_read && control.type == CONTROL_EPOCH)
        return begin_epoch(play, &control, error);
    if (is_read && control.type == CONTROL_LOSS) {
        play->inbox.loss_up_per_mille = (uint32_t)MIN(control.loss.per_mille, 1000);
        return true;
    }
    if (is_read && control.type == CONTROL_HEARD && control.say.from <= max_players
        && control.say.message.size <= RTK_MAX_MESSAGE_BYTES) {
        rtk_news* news = news_add(&follower->news, RTK_NEWS_MESSAGE);
        news->player = (rtk_player)control.say.from - 1;
        news->size = (uint32_t)control.say.message.size;
        memcpy(news->text, control.say.message.bytes, news->size);
        return true;
    }
    if (!is_read || control.type != CONTROL_SEAT || control.seat.player > max_players)
        return FAIL(error, RTK_ERROR_FORMAT, "the server sent a malformed message");
    rtk_news* news = news_add(&follower->news, RTK_NEWS_SEAT);
    /* While it loads, a new slot's player has yet to enter the match, and the server would drop its commands. */
    play->has_played &= play->is_playing || follower->player + 1U == control.seat.player;
    news->player = follower->player = (rtk_player)control.seat.player - 1;
    text_make_printable(control.seat.refusal);
    news->size = (uint32_t)snprintf(news->text, sizeof news->text, "%s", control.seat.refusal);
    return true;
}

static bool take_entry(Play* play, Entry entry, rtk_error* error)
{
    Follower* follower = play->follower;
    if (entry.kind == ENTRY_CONTROL)
        return take_control(play, entry, error);
    if (follower->is_exact && play->predictor && entry.kind != ENTRY_EVENT)
        return script_add(&play->predictor->script, entry, error);
    GameEvent event;
    uint32_t tick = play->inbox.tick;
    if (follower->is_exact || entry.kind != ENTRY_EVENT || !event_read(entry, follower->schema, &tick, &event))
        return FAIL(error, RTK_ERROR_FORMAT, "the server sent a malformed entry");
    news_confirm(&follower->news, tick, &event);
    return true;
}

static bool read_feed(Play* play, const StateHeader* header, rtk_error* error)
{
    FeedReader* feed = &play->inbox.feed;
    if (!feed_receive(feed, header->feed))
        return FAIL(error, RTK_ERROR_FORMAT, "the server sent bytes from far beyond the end of its feed");
    Entry entry;
    EntryResult result = ENTRY_GOOD;
    uint32_t at = 0;
    while ((result = entry_read(feed->bytes.items, (uint32_t)(feed->whole - feed->start), &at, &entry)) == ENTRY_GOOD)
        if (!take_entry(play, entry, error))
            return false;
    feed_consume(feed, at);
    if (header->feed.is_last && (!header->feed.is_present || feed->whole >= header->feed.offset + header->feed.size))
        play->inbox.settled_tick = MAX(play->inbox.settled_tick, header->final_tick);
    return result != ENTRY_BAD || FAIL(error, RTK_ERROR_FORMAT, "the server's feed is malformed");
}

static int64_t due_us(const Play* play, uint32_t tick)
{
    return (int64_t)tick * 1000000 / play->follower->label.tick_rate;
}

static void time_way_up(Play* play, uint64_t now_us, const StateHeader* header)
{
    int64_t sent_us = ((int64_t)(now_us / 1000) - (uint16_t)(now_us / 1000 - header->echo_stamp)) * 1000;
    delays_add(&play->way_up, now_us, due_us(play, header->tick) - header->echo_age_us - sent_us);
    float rtt_ms = max_float((float)((int64_t)now_us - sent_us - header->echo_age_us) / 1000, 0);
    rtk_client_stats* stats = &play->follower->stats;
    float change_ms = play->inbox.last_rtt_ms > 0 ? fabsf(rtt_ms - play->inbox.last_rtt_ms) : 0;
    stats->jitter_ms += (change_ms - stats->jitter_ms) / 16;
    stats->rtt_ms += stats->rtt_ms == 0 ? rtt_ms : (rtt_ms - stats->rtt_ms) / 16;
    play->inbox.last_rtt_ms = rtt_ms;
}

/* Of the ticks that are new with this message, those that the server has no input for. */
static void count_late_inputs(const Play* play, const StateHeader* header)
{
    uint32_t first = MAX(MAX(play->inbox.tick + 1, header->inputs_heard_until), play->first_played_tick);
    if (play->is_playing && play->first_played_tick && header->epoch == play->inbox.epoch && header->tick >= first)
        play->follower->stats.late_inputs += header->tick + 1 - first;
}

/* To show the time just after the last known tick takes the next one, however much was lost in between. So loss and a
 * low send rate deepen the buffer as jitter does. No buffer could cover an outage. */
static void time_way_down(Play* play, uint64_t now_us, uint32_t known_before)
{
    uint32_t known = play_known_tick(play);
    int64_t gap_us = due_us(play, known) - due_us(play, known_before);
    if (gap_us > 0)
        delays_add(
            &play->way_down, now_us, (int64_t)now_us - due_us(play, known) + (gap_us <= MAX_SPREAD_US ? gap_us : 0));
}

/* Returns whether the message may be acknowledged. */
static bool take_units(Play* play, Bits* bits, const StateHeader* header)
{
    Inbox* inbox = &play->inbox;
    if (header->epoch != inbox->epoch || !play->predictor || inbox->has_mismatch)
        return false;
    StateResult result = view_receive(&play->predictor->view, bits, header);
    if (result == STATE_MISMATCH) {
        inbox->has_mismatch = true;
        inbox->bad_tick = header->tick;
        inbox->bad_sequence = header->sequence;
        evidence_prepare_view(&play->follower->evidence, header->tick);
    }
    return result == STATE_APPLIED;
}

bool play_receive(Play* play, uint64_t now_us, const Message* message, rtk_error* error)
{
    Inbox* inbox = &play->inbox;
    bool is_exact = play->follower->is_exact;
    Bits bits;
    StateHeader header = { .sequence = inbox->receipts.latest, .tick = inbox->tick, .feed.offset = inbox->feed.whole };
    bits_begin_reading(&bits, message->bytes, message->size);
    if (!state_header_read(&bits, &header, is_exact))
        return FAIL(error, RTK_ERROR_FORMAT, "the server sent a malformed state");
    uint32_t known_before = play_known_tick(play);
    if (!read_feed(play, &header, error))
        return false;
    recent_add(&inbox->receipts, header.sequence);
    if (is_exact || take_units(play, &bits, &header))
        recent_add(&inbox->acks, header.sequence);
    if (is_exact && play->predictor)
        script_expect(
            &play->predictor->script, play->predictor->confirmed_tick, header.final_tick, header.running_hash);
    count_late_inputs(play, &header);
    if (header.tick >= inbox->tick) {
        inbox->tick = header.tick;
        inbox->servers_epoch = header.epoch;
        inbox->final_tick = header.final_tick;
        inbox->inputs_heard_until = header.inputs_heard_until;
        inbox->is_admitted = header.is_admitted && header.epoch == inbox->epoch;
    }
    time_way_down(play, now_us, known_before);
    if (header.has_echo)
        time_way_up(play, now_us, &header);
    play->owes_message |= !play->is_playing || play->follower->player == RTK_NOBODY;
    return true;
}
