/* What clients are sent, in bytes, and the coding of motions, which is most of it. */
#include "tests/support/test.h"
#include "tools/bench/bandwidth.h"
#include "tools/bench/large_world.h"

static const BandwidthScene BRAWL = { &REFERENCE_SCENES[SCENE_BRAWL], .player_count = 8, .thin_client_count = 8 };

TEST(a_thin_delta_is_at_most_half_of_a_zstd_delta)
{
    ThinBandwidth thin;
    assert_true(bench_thin_bandwidth(&BRAWL, &thin, NULL));
    assert_between(thin.cut_percent, 0, 0);
    assert_between(thin.baseline_age_ticks, 6, 7.5);
    assert_between(thin.zstd_delta_bytes, 500, 884);
    assert_between(thin.delta_bytes, 100, thin.zstd_delta_bytes / 2);
    assert_between(thin.payload_bytes - thin.delta_bytes, SEAL_BYTES, 50);
}

TEST(an_exact_client_is_sent_at_most_80_bytes_a_tick)
{
    double bytes = 0;
    assert_true(bench_exact_bandwidth(&BRAWL, false, &bytes, NULL));
    assert_between(bytes, SEAL_BYTES, 80);
}

/* Fewer bodies and players than the benchmark has, but as many near each, and far more than the budget carries. */
static void expect_near_bodies_fresh(float sight_radius, double loss_percent)
{
    LargeWorld world = { .body_count = 1000,
        .player_count = 4,
        .client_kbits = 256,
        .sight_radius = sight_radius,
        .link = { .rtt_ms = 100, .loss_percent = loss_percent },
        .ticks = 240 };
    LargeWorldResult result;
    assert_true(bench_large_world(&world, &result, NULL));
    assert_between(result.moving_percent, 95, 100);
    assert_between(result.near_bodies, 25, 50);
    assert_between(result.peak_kbits, 235, 256);
    assert_between(result.join_seconds, 0.1, 3.5);
    assert_between(result.worst_stale_ms, 0, 100.001);
}

TEST(near_bodies_stay_fresh_in_a_large_world)
{
    expect_near_bodies_fresh(0, 0);
    expect_near_bodies_fresh(0, 5);
    expect_near_bodies_fresh(25, 5);
}

/* At this budget the near bodies alone are more than can be sent. */
TEST(far_bodies_still_get_their_turn)
{
    BenchGame game = large_world_game(400, 1);
    BenchMatch match;
    assert_true(
        bench_match_open(&match, &(BenchMatchDesc) { &game, NULL, { .rtt_ms = 100 }, 96, 1, RTK_THIN, NULL }, NULL));
    assert_true(bench_match_join(&match, NULL));
    uint32_t joined_tick = match.room->publisher.tick;
    for (int tick = 0; tick < 300; tick++)
        assert_true(bench_match_tick(&match, NULL));
    const Holdings* holdings = &match.room->players[0]->sender.holdings;
    FOR_EACH_ID (id, &match.room->publisher.moving)
        assert_true(holding_of(holdings, (Unit) { MOTION_STREAM, id })->acknowledged.latest > joined_tick);
    bench_match_close(&match);
}

/* ---- The coding of motions ---- */

enum { MOTIONS_PER_MESSAGE = 16 };

typedef struct {
    uint32_t near[MOTION_AXES], far[MOTION_AXES], pose[MOTION_AXES], speeds[MOTION_AXES];
    Heading heading;
    bool has_speeds;
} Sample;

/* As often at a limit as not, and otherwise of any length. */
static uint32_t random_word(Random* random)
{
    static const uint32_t limits[] = { 0, 1, UINT32_MAX, INT32_MAX, 1U << 31, 2047, 2048, 4095 };
    uint32_t word = (uint32_t)random_next(random) >> random_below(random, 32);
    return random_below(random, 2) ? limits[random_below(random, COUNT_OF(limits))] : unzigzag(word);
}

static void draw_sample(Random* random, Sample* sample)
{
    uint32_t calm_bits = random_below(random, 2) ? 32 : random_below(random, 10);
    for (int axis = 0; axis < MOTION_AXES; axis++) {
        uint32_t bit_count = axis == WORD_ANGLE ? ANGLE_BITS : 32, near = random_word(random);
        sample->near[axis] = (uint32_t)low_bits(near, bit_count);
        sample->far[axis] = (uint32_t)low_bits(near - low_bits(random_word(random), calm_bits), bit_count);
        sample->pose[axis] = (uint32_t)low_bits(near + low_bits(random_word(random), calm_bits), bit_count);
        sample->speeds[axis] = random_word(random);
    }
    uint32_t tick_rate = random_below(random, 2) ? RTK_MAX_TICK_RATE : RTK_MIN_TICK_RATE;
    sample->heading = (Heading) { sample->near, sample->far, random_below(random, tick_rate + 1), 0, tick_rate };
    sample->heading.ticks_between = random_word(random);
    sample->has_speeds = random_below(random, 2);
}

TEST(any_motions_cross_the_wire_unchanged)
{
    for (uint32_t seed = 0; seed < seed_count(5000); seed++) {
        Random random = random_stream(seed, 0);
        Sample samples[MOTIONS_PER_MESSAGE];
        Bits written, read;
        MotionContext writers = { 0 }, readers = { 0 };
        bits_begin_writing(&written);
        for (Sample* it = samples; it < samples + MOTIONS_PER_MESSAGE; it++) {
            draw_sample(&random, it);
            motion_put(&written, &writers, &it->heading, it->pose, it->has_speeds ? it->speeds : NULL);
        }
        assert_false(bits_overran(&written));
        bits_begin_reading(&read, written.bytes, bits_size(&written));
        for (const Sample* it = samples; it < samples + MOTIONS_PER_MESSAGE; it++) {
            uint32_t pose[MOTION_AXES], speeds[MOTION_AXES];
            motion_get(&read, &readers, &it->heading, pose, it->has_speeds ? speeds : NULL);
            assert_memory_equal(pose, it->pose, sizeof pose);
            if (it->has_speeds)
                assert_memory_equal(speeds, it->speeds, sizeof speeds);
        }
        assert_int_equal(read.at, written.at);
    }
}

TEST(any_bits_make_motions_until_they_run_out)
{
    for (uint32_t seed = 0; seed < seed_count(2000); seed++) {
        Random random = random_stream(seed, 1);
        uint32_t noise[32], pose[MOTION_AXES], speeds[MOTION_AXES];
        for (size_t i = 0; i < COUNT_OF(noise); i++)
            noise[i] = random_word(&random);
        Bits bits;
        MotionContext context = { 0 };
        bits_begin_reading(&bits, noise, random_below(&random, sizeof noise));
        while (!bits_overran(&bits)) {
            Sample sample;
            uint32_t start = bits.at;
            draw_sample(&random, &sample);
            motion_get(&bits, &context, &sample.heading, pose, sample.has_speeds ? speeds : NULL);
            assert_true(bits.at > start);
            assert_in_range(pose[WORD_ANGLE], 0, (1 << ANGLE_BITS) - 1);
        }
    }
}

RUN_TESTS(CASE(a_thin_delta_is_at_most_half_of_a_zstd_delta), CASE(an_exact_client_is_sent_at_most_80_bytes_a_tick),
    CASE(near_bodies_stay_fresh_in_a_large_world), CASE(far_bodies_still_get_their_turn),
    CASE(any_motions_cross_the_wire_unchanged), CASE(any_bits_make_motions_until_they_run_out))
