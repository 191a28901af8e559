#include "tools/inspect/report.h"

#include "tools/inspect/values.h"

static const char* const CAUSE_NAMES[] = { NULL, "inputs", "simulation", "earlier", "view" };

static const char* const CAUSE_TEXTS[] = { NULL, "The inputs differed.",
    "The simulation differed: the same state and inputs gave different states.",
    "They already differ there, and may have since before it.",
    "A thin client's view is not what the other side has." };

static const char* fact_about(const Witness* witness, const char* name)
{
    return fact_of(&witness->build, name)[0] ? fact_of(&witness->build, name) : fact_of(&witness->about, name);
}

/* What only some of them know is no difference. */
static void add_if_differing(json_t* differences, const Witnesses* witnesses, const char* name)
{
    json_t* values = json_object();
    const char* first = "";
    bool differs = false;
    FOR_EACH (witness, *witnesses) {
        const char* value = fact_about(*witness, name);
        differs |= value[0] && first[0] && strcmp(value, first) != 0;
        first = first[0] ? first : value;
        if (value[0])
            json_object_set_new(values, (*witness)->name, json_string(value));
    }
    if (differs)
        json_object_set(differences, name, values);
    json_decref(values);
}

static json_t* build_differences(const Witnesses* witnesses)
{
    json_t* differences = json_object();
    add_if_differing(differences, witnesses, "match_id");
    FOR_EACH (witness, *witnesses)
        FOR_EACH (fact, (*witness)->build)
            if (!json_object_get(differences, fact->name))
                add_if_differing(differences, witnesses, fact->name);
    return differences;
}

static json_t* section_names(const Finding* finding)
{
    json_t* names = json_array();
    FOR_EACH_BIT (section, finding->sections) {
        SectionName name = finding->sides[0]->sections.items[section];
        text_make_printable(name.text);
        json_array_append_new(names, json_string(name.text));
    }
    return names;
}

static json_t* names_on_side(const Finding* finding, const Witnesses* witnesses, int side)
{
    json_t* names = json_array();
    FOR_EACH (witness, *witnesses)
        if (finding_is_on_side(finding, *witness, side))
            json_array_append_new(names, json_string((*witness)->name));
    return names;
}

static json_t* tick_or_null(bool is_there, uint32_t tick)
{
    return is_there ? json_integer(tick) : json_null();
}

json_t* json_of_finding(const Finding* finding, const Witnesses* witnesses)
{
    json_t* sources = json_array();
    FOR_EACH (witness, *witnesses)
        json_array_append_new(sources,
            json_pack("{s:s, s:o, s:o}", "name", (*witness)->name, "about", json_of_facts(&(*witness)->about), "build",
                json_of_facts(&(*witness)->build)));
    bool differs = finding->cause != CAUSE_NONE;
    return json_pack("{s:o, s:s?, s:o, s:I, s:s?, s:o, s:o, s:o, s:I, s:o, s:o, s:s?, s:o}", "first_tick",
        tick_or_null(differs, finding->first_tick), "cause", CAUSE_NAMES[finding->cause], "last_agreed_tick",
        differs ? tick_or_null(finding->has_agreed, finding->agreed_tick) : json_integer(finding->last_shared_tick),
        "compared_ticks", (json_int_t)finding->shared_ticks, "odd_one_out",
        finding->why_odd ? finding->sides[1]->name : NULL, "sides",
        differs ? json_pack("[o, o]", names_on_side(finding, witnesses, 0), names_on_side(finding, witnesses, 1))
                : json_array(),
        "sections", section_names(finding), "fields_tick", tick_or_null(finding->has_states, finding->states_tick),
        "field_count", (json_int_t)finding->differences.count, "fields",
        finding->differences.listed ? json_incref(finding->differences.listed) : json_array(), "build_differences",
        build_differences(witnesses), "further",
        finding->further.code  ? finding->further.message
            : finding->why_odd ? NULL
                               : finding->why_no_odd,
        "sources", sources);
}

/* Frees the list. */
static void print_list(const char* before, json_t* names, const char* after)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        printf("%s%s%s", i == 0 ? before : ", ", json_string_value(json_array_get(names, i)),
            i + 1 == json_array_size(names) ? after : "");
    json_decref(names);
}

static void print_builds(const Witnesses* witnesses)
{
    json_t *differences = build_differences(witnesses), *values = NULL, *value = NULL;
    const char *fact = NULL, *name = NULL;
    uint32_t known = 0;
    FOR_EACH (witness, *witnesses)
        known += (*witness)->build.count > 0;
    puts(json_object_size(differences) > 0 ? "\nThey also differ in:"
            : known == witnesses->count    ? "\nThe builds and platforms are the same."
                                           : "\nNot every build is known: a log's first line names it.");
    json_object_foreach (differences, fact, values) {
        printf("  %s\n", fact);
        json_object_foreach (values, name, value)
            printf("    %s: %s\n", name, json_string_value(value));
    }
    json_decref(differences);
}

static void print_divergence(const Finding* finding, const Witnesses* witnesses)
{
    printf("First divergent tick: %u", finding->first_tick);
    printf(finding->has_agreed ? " (they last agreed at %u)\n" : "\n", finding->agreed_tick);
    puts(CAUSE_TEXTS[finding->cause]);
    print_list("Sections that differ: ", section_names(finding), "\n");
    if (witnesses->count > 2) {
        print_list("One side: ", names_on_side(finding, witnesses, 0), "\n");
        print_list("The other: ", names_on_side(finding, witnesses, 1), "\n");
    }
    if (finding->why_odd)
        printf("Odd one out: %s, since %s.\n", finding->sides[1]->name, finding->why_odd);
    else if (finding->sides[1]->recording.ticks.count > 0)
        printf("Odd one out: unknown. %s\n",
            finding->why_no_odd ? finding->why_no_odd : "A third machine's log could settle it.");
    if (finding->differences.count == 0)
        return;
    if (finding->has_states && finding->states_tick != finding->first_tick)
        printf("\nBy tick %u, the first since then that both sides kept:\n", finding->states_tick);
    else
        printf("\nAt tick %u:\n", finding->first_tick);
    differences_print(&finding->differences, finding->sides[0]->name, finding->sides[1]->name);
}

void finding_print(const Finding* finding, const Witnesses* witnesses)
{
    FOR_EACH (witness, *witnesses)
        if ((*witness)->recording.ticks.count > 0)
            printf("%s: ticks %u to %u, from %s\n", (*witness)->name, witness_first_tick(*witness),
                witness_last_tick(*witness), (*witness)->path);
    putchar('\n');
    if (finding->cause == CAUSE_NONE)
        printf("They agree on all %u ticks compared, from %u to %u.\n", finding->shared_ticks,
            finding->first_shared_tick, finding->last_shared_tick);
    else
        print_divergence(finding, witnesses);
    print_builds(witnesses);
    if (finding->further.code)
        printf("\nTo go further: %s.\n", finding->further.message);
}
