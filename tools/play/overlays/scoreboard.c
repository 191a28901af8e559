#include "tools/play/overlays/scoreboard.h"

#include "tools/play/overlays/panel.h"

#define WIDTH 168.0f
#define ROW_HEIGHT 20.0f

enum { MAX_ROWS = 10 };

static bool is_above(const void* first, const void* second, const void* context)
{
    const Standing *a = first, *b = second;
    (void)context;
    return a->team != b->team ? a->team < b->team : a->score != b->score ? a->score > b->score : a->player < b->player;
}

uint32_t list_standings(const Stage* stage, Standing standings[RTK_MAX_PLAYERS])
{
    Ranking ranking = { standings, sizeof *standings, RTK_MAX_PLAYERS, .is_before = is_above };
    RTK_FOR_EACH_PLAYER (player, stage->match) {
        Fields fields = player_fields(stage, player);
        ranking_add(&ranking, &(Standing) { player, number_in(fields, "team"), number_in(fields, "score") });
    }
    return ranking.count;
}

static void draw_row(Stage* stage, const Standing* standing, rtk_vec2 corner)
{
    float middle = corner.y + ROW_HEIGHT / 2;
    bool is_subject = standing->player == stage->subject;
    Type type = { 12, .colour = is_subject ? WHITE : mixed(SLATE, PAPER, 0.4f) };
    if (is_subject)
        canvas_fill(
            stage->canvas, figure_box(vec(corner.x + 4, corner.y), vec(WIDTH - 8, ROW_HEIGHT), 4), faded(WHITE, 0.1f));
    canvas_fill(
        stage->canvas, figure_disc(vec(corner.x + PADDING + 5, middle), 4.5f), player_colour(stage, standing->player));
    letter(
        stage->lettering, vec(corner.x + PADDING + 16, middle), type, "%s", player_name(stage, standing->player).text);
    type.alignment = ALIGN_RIGHT;
    if (has_number(player_fields(stage, standing->player), "score"))
        letter(stage->lettering, vec(corner.x + WIDTH - PADDING, middle), type, "%.7g", (double)standing->score);
}

float draw_scoreboard(Stage* stage)
{
    Standing standings[RTK_MAX_PLAYERS];
    uint32_t count = list_standings(stage, standings), rows = MIN(count, (uint32_t)MAX_ROWS);
    if (count == 0)
        return MARGIN;
    /* The player always has a row. */
    for (uint32_t i = rows; i < count; i++)
        if (standings[i].player == stage->subject)
            standings[rows - 1] = standings[i];
    rtk_vec2 corner = vec(stage->canvas->size.x - MARGIN - WIDTH, MARGIN);
    float height = ROW_HEIGHT * (float)(rows + (count > rows)) + 10;
    draw_panel(stage->canvas, corner, vec(WIDTH, height), 1);
    for (uint32_t row = 0; row < rows; row++)
        draw_row(stage, &standings[row], vec(corner.x, corner.y + 5 + ROW_HEIGHT * (float)row));
    if (count > rows)
        letter(stage->lettering, vec(corner.x + PADDING + 16, corner.y + height - 15), (Type) { 11, .colour = SLATE },
            "and %u more", count - rows);
    return MARGIN + height + GAP;
}
