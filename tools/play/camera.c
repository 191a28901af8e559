#include "tools/play/camera.h"

#include <math.h>

#define LEAST_HEIGHT 12.0f
#define WHOLE_LEVEL_HEIGHT 30.0f /* a level that needs more than this is followed through, and not shown whole */
#define FOLLOWING_HEIGHT 20.0f
#define OVERVIEW_HEIGHT 80.0f /* the most that is shown when there is nothing to follow */
#define WIDE_ASPECT (16.0f / 9)
#define FOOTER_SHARE 0.07f /* of the window, which the strip of keys covers */
#define GLIDE_HALF_LIFE 0.11f
#define ZOOM_HALF_LIFE 0.3f

static float usual_height(const Framing* framing, Bounds level, bool is_overview)
{
    rtk_vec2 size = vec_sub(level.upper, level.lower);
    float whole = max_float(max_float(size.y, size.x / WIDE_ASPECT), LEAST_HEIGHT);
    if (is_overview)
        return min_float(whole, OVERVIEW_HEIGHT);
    return framing->height > 0 ? framing->height : whole <= WHOLE_LEVEL_HEIGHT ? whole : FOLLOWING_HEIGHT;
}

/* Keeps a view of that half size between two edges, or centres it if they are too near. */
static float within(float centre, float half, float low, float high)
{
    return high - low < 2 * half ? (low + high) / 2 : clamp_float(centre, low + half, high - half);
}

/* It shows little beyond the level, unless the subject goes there. If there is room to spare, the ground stays low. */
static rtk_vec2 choose_centre(const Stage* stage, Bounds level, rtk_vec2 wanted, rtk_vec2 half, const rtk_pose* subject)
{
    if (rtk_world_describe(stage->world).gravity.y < 0)
        level.upper.y = max_float(level.upper.y, level.lower.y + 2 * half.y);
    rtk_vec2 centre = vec(
        within(wanted.x, half.x, level.lower.x, level.upper.x), within(wanted.y, half.y, level.lower.y, level.upper.y));
    if (!subject)
        return centre;
    rtk_vec2 slack = vec(0.9f * half.x, 0.75f * half.y);
    return vec_min(vec_max(centre, vec_sub(subject->position, slack)), vec_add(subject->position, slack));
}

static float approach(float seconds, float half_life)
{
    return 1 - exp2f(-seconds / half_life);
}

void camera_follow(Camera* camera, Stage* stage, const Framing* framing, rtk_vec2 lean, float seconds)
{
    rtk_vec2 pixels = stage->canvas->pixels;
    float aspect = pixels.x / pixels.y;
    Bounds level = bounds_pad(stage->level, framing->ground);
    bool is_overview = stage->subject == RTK_NOBODY;
    level.lower.y -= FOOTER_SHARE * usual_height(framing, level, is_overview);
    const rtk_pose* subject = player_pose(stage, stage->subject);
    const rtk_pose* interest = framing->interest ? find_kind(stage, framing->interest) : NULL;

    /* A narrow window shows as much across as a wide one. */
    float height =
        usual_height(framing, level, is_overview) * max_float(WIDE_ASPECT / aspect, 1) * exp2f(-camera->zoom / 4);
    rtk_vec2 wanted = camera->is_placed && !is_overview ? camera->centre : vec_lerp(level.lower, level.upper, 0.5f);
    wanted = subject ? vec_add(subject->position, lean) : interest ? interest->position : wanted;
    if (subject && interest) {
        wanted = vec_lerp(wanted, interest->position, 0.5f);
        height = max_float(height, 1.3f * fabsf(subject->position.x - interest->position.x) / aspect);
    }
    camera->height += (height - camera->height) * (camera->is_placed ? approach(seconds, ZOOM_HALF_LIFE) : 1);

    rtk_vec2 half = vec_scale(vec(aspect, 1), camera->height / 2);
    wanted = choose_centre(stage, level, wanted, half, subject);
    camera->centre = vec_lerp(camera->centre, wanted, camera->is_placed ? approach(seconds, GLIDE_HALF_LIFE) : 1);
    camera->is_placed = true;

    float scale = pixels.y / camera->height;
    rtk_vec2 origin = vec_add_scaled(vec_scale(pixels, 0.5f), vec(-camera->centre.x, camera->centre.y), scale);
    camera->lens = (Lens) { origin, scale, .is_y_up = true };
    stage->view = (Bounds) { vec_sub(camera->centre, half), vec_add(camera->centre, half) };
}

void camera_zoom(Camera* camera, float steps)
{
    camera->zoom = clamp_float(camera->zoom + steps, -16, 12);
}
