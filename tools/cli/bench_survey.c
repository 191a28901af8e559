#include "box2d/step/solver.h"
#include "tools/cli/bench.h"

#include <math.h>

enum { GROWTH = 10, QUICK_GROWTH = 2, MAX_SCALE = 10, NAME_WIDTH = 42 };

static const char* unit_of_figure(const Figure* figure)
{
    return figure->unit ? figure->unit : "us";
}

/* Of the cost of one unit of work. */
static double growth_of(const Sounding soundings[2], uint32_t number)
{
    const Figure *usual = &soundings[0].figures[number], *large = &soundings[1].figures[number];
    return large->value / usual->value * (usual->follows_size ? (double)soundings[0].size / soundings[1].size : 1);
}

static json_t* json_measured(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t* json_of_survey(const Survey* survey, const Sounding soundings[2])
{
    json_t* figures = json_array();
    for (uint32_t i = 0; i < soundings[0].figure_count; i++) {
        const Figure *usual = &soundings[0].figures[i], *large = &soundings[1].figures[i];
        json_t* baseline = usual->baseline_name ? json_pack("{s:s, s:[oo]}", "name", usual->baseline_name, "values",
                               json_measured(usual->baseline), json_measured(large->baseline))
                                                : NULL;
        json_array_append_new(figures,
            json_pack("{s:s, s:s, s:[oo], s:b, s:o, s:o*}", "name", usual->name, "unit", unit_of_figure(usual),
                "values", json_measured(usual->value), json_measured(large->value), "follows_size", usual->follows_size,
                "growth", json_measured(growth_of(soundings, i)), "baseline", baseline));
    }
    return json_pack("{s:[ii], s:s, s:o}", "sizes", (int)soundings[0].size, (int)soundings[1].size, "size_unit",
        survey->size_unit, "figures", figures);
}

static void print_number(int width, double value)
{
    if (isfinite(value))
        printf(" %*.*f", width, value < 10 ? 2 : value < 100 ? 1 : 0, value);
    else
        printf(" %*s", width, "-");
}

static void print_survey(const Survey* survey, const Sounding soundings[2])
{
    printf("%*s %9u %9u %5s %8s  times its baseline\n", NAME_WIDTH, survey->size_unit, soundings[0].size,
        soundings[1].size, "", "growth");
    for (uint32_t i = 0; i < soundings[0].figure_count; i++) {
        const Figure *usual = &soundings[0].figures[i], *large = &soundings[1].figures[i];
        printf("%-*s", NAME_WIDTH, usual->name);
        print_number(9, usual->value);
        print_number(9, large->value);
        printf(" %-5s", unit_of_figure(usual));
        print_number(7, growth_of(soundings, i));
        printf("%s", usual->follows_size ? "*" : usual->baseline_name ? " " : "");
        if (usual->baseline_name) {
            print_number(5, usual->value / usual->baseline);
            print_number(5, large->value / large->baseline);
            printf("  %s", usual->baseline_name);
        }
        putchar('\n');
    }
    puts(
        "Growth is the second cost over the first. A * marks work that follows the size, whose cost is divided by it.");
}

int command_bench_survey(const Survey* survey, int argc, char** argv)
{
    uint32_t scale = 1;
    bool is_quick = false, as_json = false;
    const Option options[] = {
        { "scale", "N", "Start from N times the usual size", .whole = &scale, .min = 1, .max = MAX_SCALE },
        { "quick", .help = "Take few samples, and only double the size: enough to see that it runs",
            .flag = &is_quick },
        JSON_OPTION(&as_json),
    };
    char name[64], help[1024];
    (void)snprintf(name, sizeof name, "retick bench %s", survey->name);
    (void)snprintf(help, sizeof help,
        "%s\vAll is measured at a usual size and at ten times it. Times are the thread's processor time, and medians "
        "unless they are named otherwise.",
        survey->help);
    const CommandLine command = { name, help, .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    Sounding soundings[2] = { { .scale = scale, .is_quick = is_quick },
        { .scale = scale * (is_quick ? QUICK_GROWTH : GROWTH), .is_quick = is_quick } };
    if (!kernels_from_environment(&error) || !survey->measure(&soundings[0], &error)
        || !survey->measure(&soundings[1], &error))
        return report_error(name, &error);
    if (as_json)
        print_json(json_of_survey(survey, soundings));
    else
        print_survey(survey, soundings);
    return 0;
}
