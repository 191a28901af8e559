/* Unless a test says otherwise, maps are 4 by 4 tiles of 16 pixels, so that pixel (x, y) is at (x / 16, 4 - y / 16). */
#include "server/scene/scene.h"
#include "tests/support/maps.h"

#include <sodium.h>
#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

#define PROPERTY(name, value) "<properties><property name='" name "' value='" value "'/></properties>"
#define STATIC PROPERTY("bodyType", "static")
#define IN_LAYER(objects) "<objectgroup name='collision'>" objects "</objectgroup>"

/* Gid 1 is plain, 2 has a small box at its right edge, 3 a box that fills it, 4 is ice and 5 is not solid. */
#define TILESET                                                                                                        \
    "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16' tilecount='5'>"                                   \
    "<tile id='1'><objectgroup><object x='12' y='4' width='4' height='4'/></objectgroup></tile>"                       \
    "<tile id='2'><objectgroup><object width='16' height='16'/></objectgroup></tile>"                                  \
    "<tile id='3'>" PROPERTY("friction", "0") "</tile><tile id='4'>" PROPERTY(                                         \
        "collision", "false") "</tile></tileset>"

#define assert_at(point, expected_x, expected_y)                                                                       \
    (assert_near((point).x, expected_x, 1e-4), assert_near((point).y, expected_y, 1e-4))

static rtk_marker_desc marker(rtk_world* world, const char* name)
{
    return rtk_marker_describe(world, rtk_marker_find(world, name));
}

static uint64_t hash_of(const char* path)
{
    rtk_world* world = load_map(path);
    uint64_t hash = rtk_world_save(world);
    rtk_world_destroy(world);
    return hash;
}

TEST(objects_become_bodies_markers_or_nothing)
{
    rtk_world* world = load_map(write_tmx(PROPERTY(
        "music", "waltz") "<objectgroup><object x='1' y='1' width='8' height='8'/>"
                          "<object name='crate' type='loot' x='16' y='0' width='32' height='16'><properties>"
                          "<property name='bodyType' value='dynamic'/><property name='density' value='3'/>"
                          "<property name='friction' value='0.25'/><property name='restitution' value='0.5'/>"
                          "<property name='one_way' value='true'/><property name='fixedRotation' value='true'/>"
                          "<property name='note'>two\nlines</property>"
                          "<property name='drop' type='class'>" PROPERTY("coins",
                              "5") "</property></properties></object>"
                                   "<object name='start' class='spawn' x='8' y='48'>" PROPERTY("bullet",
                                       "silver") "<point/></object></objectgroup>"
                                                 "<objectgroup><properties><property name='collision' "
                                                 "value='true'/><property name='sensor' value='true'/></properties>"
                                                 "<object name='trap' width='16' height='16'/><object name='dot' "
                                                 "x='16' y='16'><point/></object></objectgroup>"));
    rtk_body crate = rtk_body_next(world, (rtk_body) { 0 });
    rtk_shape_desc shape = first_shape(world, crate);
    assert_string_equal(rtk_body_describe(world, crate).name, "crate");
    assert_at(rtk_body_position(world, crate), 2, 3.5);
    assert_near(rtk_body_mass(world, crate), 6, 1e-4);
    assert_true(shape.friction == 0.25f && shape.restitution == 0.5f && shape.one_way.y == 1 && !shape.sensor);
    assert_true(rtk_body_describe(world, crate).fixed_rotation);
    assert_string_equal(rtk_property_text(world, rtk_of_body(crate), "class", ""), "loot");
    assert_string_equal(rtk_property_text(world, rtk_of_body(crate), "note", ""), "two\nlines");
    assert_near(rtk_property_number(world, rtk_of_body(crate), "drop.coins", 0), 5, 0);
    assert_string_equal(rtk_property_text(world, rtk_of_map(), "music", ""), "waltz");

    rtk_marker start = rtk_marker_next(world, (rtk_marker) { 0 });
    assert_string_equal(rtk_marker_describe(world, start).class_name, "spawn");
    assert_at(marker(world, "start").position, 0.5, 1);
    assert_string_equal(rtk_property_text(world, rtk_of_marker(start), "bullet", ""), "silver");
    assert_true(first_shape(world, rtk_body_find(world, "trap")).sensor);
    assert_at(marker(world, "dot").position, 1, 3);
    rtk_world_destroy(world);
}

TEST(groups_offset_and_objects_turn_about_their_origin)
{
    rtk_world* world = load_map(write_tmx(PROPERTY("pixelsPerMeter", "8") TILESET
        "<tileset firstgid='6' tilewidth='16' tileheight='16' objectalignment='top'><tileoffset x='4' y='0'/></tileset>"
        "<group offsetx='8'><group offsety='16'><objectgroup offsetx='8'>"
        "<object name='plank' width='32' height='8' rotation='90'>" STATIC "</object>"
        "<object name='sign' gid='1' width='32' height='8' rotation='90'/><object name='lamp' gid='6'/>"
        "</objectgroup></group></group>"));
    assert_at(rtk_body_position(world, rtk_body_find(world, "plank")), 1.5, 4);
    assert_near(rtk_body_angle(world, rtk_body_find(world, "plank")), -RTK_PI / 2, 1e-5);
    assert_true(is_solid_at(world, 1.5f, 2.1f) && !is_solid_at(world, 2.1f, 4));
    assert_at(marker(world, "sign").position, 2.5, 4);
    assert_at(marker(world, "sign").size, 4, 1);
    assert_at(marker(world, "lamp").position, 2.5, 5);
    rtk_world_destroy(world);
}

TEST(every_figure_becomes_shapes)
{
    rtk_world* world = load_map(write_tmx(IN_LAYER(
        "<object name='ball' x='160' width='32' height='32'><ellipse/></object>"
        "<object name='egg' x='320' width='64' height='32'><ellipse/></object>"
        "<object name='pill' x='480' width='16' height='48'><capsule/></object>"
        "<object name='path' x='640'><polyline points='0,0 16,0 16,0 32,16'/></object>"
        "<object name='cup' y='64'><polygon points='0,0 48,0 48,-48 32,-48 32,-16 16,-16 16,-48 0,-48'/></object>")));
    rtk_shape_desc ball = first_shape(world, rtk_body_find(world, "ball"));
    rtk_shape_desc pill = first_shape(world, rtk_body_find(world, "pill"));
    assert_true(ball.kind == RTK_CIRCLE && ball.radius == 1 && pill.kind == RTK_CAPSULE && pill.radius == 0.5f);
    assert_near(fabsf(pill.points[0].y), 1, 1e-5);
    assert_true(is_solid_at(world, 23.9f, 3) && !is_solid_at(world, 23.7f, 3.8f));
    assert_int_equal(count_shapes(world, rtk_body_find(world, "path")), 2);
    assert_int_equal(first_shape(world, rtk_body_find(world, "path")).kind, RTK_SEGMENT);
    assert_true(is_solid_at(world, 0.5f, 2.5f) && is_solid_at(world, 2.5f, 2.5f) && is_solid_at(world, 1.5f, 0.5f));
    assert_false(is_solid_at(world, 1.5f, 1.1f));
    rtk_world_destroy(world);
}

/* Of the sixteen parts of the square from (0, 0) to (size, size), exactly this one is solid. */
static void assert_only_part(rtk_world* world, float size, int solid_column, int solid_row)
{
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            assert_int_equal(is_solid_at(world, size * ((float)column + 0.5f) / 4, size * (3.5f - (float)row) / 4),
                column == solid_column && row == solid_row);
    rtk_world_destroy(world);
}

TEST(a_tiles_shapes_flip_and_stretch_with_it)
{
    /* By the top three bits: across, down and diagonal. Across with diagonal is a quarter turn clockwise. */
    const int parts[8][2] = { { 3, 1 }, { 1, 3 }, { 3, 2 }, { 1, 0 }, { 0, 1 }, { 2, 3 }, { 0, 2 }, { 2, 0 } };
    for (uint32_t flips = 0; flips < 8; flips++) {
        char text[1024];
        (void)snprintf(text, sizeof text,
            TILESET "<layer name='collision' width='1' height='4'><data encoding='csv'>0,0,0,%u</data></layer>",
            flips << 29 | 2);
        assert_only_part(load_map(write_tmx(text)), 1, parts[flips][0], parts[flips][1]);
        (void)snprintf(
            text, sizeof text, TILESET IN_LAYER("<object gid='%u' y='64' width='48' height='48'/>"), flips << 29 | 2);
        assert_only_part(load_map(write_tmx(text)), 3, parts[flips][0], parts[flips][1]);
    }
}

TEST(full_tiles_of_a_collision_layer_merge_by_material)
{
    rtk_world* world = load_map(write_tmx(
        TILESET "<layer name='sky' width='4' height='1'><data encoding='csv'>1,1,1,1</data></layer>"
                "<layer name='ground' class='collision' width='4' height='4' offsetx='16'><data encoding='csv'>\n"
                "0,0,0,0,\n5,0,0,0,\n4,4,0,0,\n1,3,2147483649,1\n</data></layer>"));
    rtk_body ground = rtk_body_find(world, "ground");
    assert_int_equal(count_shapes(world, ground), 2);
    assert_near(first_shape(world, ground).friction, 0, 0);
    assert_true(is_solid_at(world, 4.9f, 0.5f) && is_solid_at(world, 2.9f, 1.9f));
    assert_false(is_solid_at(world, 0.9f, 0.5f) || is_solid_at(world, 1.5f, 2.5f) || is_solid_at(world, 1.5f, 3.5f));
    rtk_world_destroy(world);
}

static const uint8_t CELLS[] = { 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0x80, 4, 0, 0, 0 };

static const char* write_layer(int width, const char* attributes, const char* data)
{
    char text[1024];
    (void)snprintf(text, sizeof text,
        TILESET "<layer name='collision' width='%d' height='2'><data %s>%s</data></layer>", width, attributes, data);
    return write_tmx(text);
}

static const char* write_packed(int width, const char* compression, const uint8_t* bytes, size_t size)
{
    char attributes[64], text[256] = "\n   ";
    sodium_bin2base64(text + 4, sizeof text - 4, bytes, size, sodium_base64_VARIANT_ORIGINAL);
    (void)snprintf(attributes, sizeof attributes, "encoding='base64' compression='%s'", compression);
    return write_layer(width, attributes, text);
}

static size_t pack(const char* compression, uint8_t packed[128])
{
    if (strcmp(compression, "zstd") == 0)
        return ZSTD_compress(packed, 128, CELLS, sizeof CELLS, 3);
    z_stream stream = { .next_in = (uint8_t*)CELLS, .avail_in = sizeof CELLS, .next_out = packed, .avail_out = 128 };
    deflateInit2(&stream, 6, Z_DEFLATED, strcmp(compression, "gzip") == 0 ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

TEST(every_encoding_gives_the_same_world_and_must_fit_its_layer)
{
    uint64_t hash = hash_of(write_layer(2, "encoding='csv'", "1,0,\n2147483650,4"));
    assert_true(hash != hash_of(write_layer(2, "encoding='csv'", "1,0,2,4")));
    assert_true(hash == hash_of(write_layer(2, "", "<tile gid='1'/> <tile/><tile gid='2147483650'/><tile gid='4'/> ")));
    assert_true(hash == hash_of(write_packed(2, "", CELLS, sizeof CELLS)));
    assert_contains(
        map_refusal(write_packed(1, "", CELLS, sizeof CELLS)), "has 4 cells, but its width and height make 2");
    for (const char* const* name = (const char* const[]) { "zlib", "gzip", "zstd", NULL }; *name; name++) {
        uint8_t packed[128];
        size_t size = pack(*name, packed);
        assert_true(hash == hash_of(write_packed(2, *name, packed, size)));
        assert_contains(map_refusal(write_packed(1, *name, packed, size)), "cannot be decompressed");
        assert_contains(map_refusal(write_packed(2, *name, packed, size - 5)), "cannot be decompressed");
        assert_contains(map_refusal(write_packed(3, *name, packed, size)), "has 4 cells");
    }
    assert_contains(map_refusal(write_layer(1, "encoding='csv'", "1,1,1")), "has 3 cells");
    assert_contains(map_refusal(write_layer(1, "encoding='csv'", "1,x")), "cell 1 of its data");
    assert_contains(
        map_refusal(write_layer(1, "encoding='csv'", "1,6")), "cell (0, 1): tileset \"set\" (line 2): gid 6 is past");
    assert_contains(map_refusal(write_layer(1, "encoding='base64'", "!")), "not base64");
    assert_contains(map_refusal(write_packed(2, "lzma", CELLS, 4)), "gzip, zlib or zstd, not \"lzma\"");
    assert_contains(map_refusal(write_layer(1 << 24, "", "")), "may span 16777216 in all");
}

TEST(chunks_merge_and_json_means_what_xml_does)
{
    const char* path = write_map_file("map.tmx",
        "<map infinite='1' width='9' height='9' tilewidth='16' tileheight='16'>" TILESET
        "<group offsety='16'><layer name='collision' width='9' height='9'><data encoding='csv'>"
        "<chunk x='-2' y='-1' width='2' height='1'>1,1</chunk>\n<chunk x='0' y='-1' width='2' height='1'>1,0</chunk>\n"
        "</data></layer></group><layer name='Collision' width='9' height='9'><data encoding='csv'/></layer>"
        "<objectgroup><object name='ramp' x='64' rotation='12.5'>" STATIC
        "<polygon points='0,0 16.5,0 0,-16'/></object>"
        "<object name='door' width='8' height='8'><properties><property name='lock'>" PROPERTY(
            "keys", "2") "</property><property name='open' value='false'/><property name='delay' "
                         "value='0.1'/></properties></object></objectgroup></map>");
    rtk_world* world = load_map(path);
    assert_int_equal(count_shapes(world, rtk_body_find(world, "collision")), 1);
    assert_true(
        is_solid_at(world, -1.9f, -0.5f) && is_solid_at(world, 0.9f, -0.5f) && !is_solid_at(world, 1.1f, -0.5f));
    assert_true(rtk_world_save(world)
        == hash_of(write_map_file("map.json",
            "{'infinite': true, 'tilewidth': 16, 'tileheight': 16, 'tilesets': [{'firstgid': 1}], 'layers': ["
            "{'type': 'group', 'offsety': 16, 'layers': [{'type': 'tilelayer', 'name': 'collision', 'chunks': ["
            "{'x': -2, 'y': -1, 'width': 2, 'height': 1, 'data': [1, 1]}, {'x': 0, 'y': -1, 'width': 2, 'height': 1, "
            "'data': [1, 0]}]}]},"
            "{'type': 'tilelayer', 'name': 'Collision', 'chunks': []}, {'type': 'imagelayer'}, {'type': 'objectgroup', "
            "'objects': ["
            "{'name': 'ramp', 'x': 64, 'rotation': 12.5, 'properties': [{'name': 'bodyType', 'value': 'static'}],"
            " 'polygon': [{'x': 0, 'y': 0}, {'x': 16.5, 'y': 0}, {'x': 0, 'y': -16}]},"
            "{'name': 'door', 'width': 8, 'height': 8, 'ellipse': false, 'properties': [{'name': 'lock', 'value': "
            "{'keys': 2}},"
            " {'name': 'open', 'value': false}, {'name': 'delay', 'value': 0.1}]}]}]}")));
    rtk_world_destroy(world);
}

TEST(templates_and_tilesets_are_read_once_and_overridden_by_the_object)
{
    write_map_file("plain.tsx", "<tileset tilewidth='16' tileheight='16'/>");
    write_map_file("things.tsj",
        "{'type': 'tileset', 'tiles': [{'id': 0, 'type': 'barrel', 'imagewidth': 32, 'imageheight': 32,"
        "'properties': [{'name': 'bodyType', 'value': 'dynamic'}, {'name': 'density', 'value': 9}],"
        "'objectgroup': {'objects': [{'ellipse': true, 'width': 32, 'height': 32}]}}]}");
    write_map_file("parts/barrel.tx",
        "<template><tileset firstgid='1' source='../things.tsj'/>"
        "<object name='barrel' gid='1' width='16' height='16'>" PROPERTY("density", "2") "</object></template>");
    write_map_file("parts/flag.tj", "{'type': 'template', 'object': {'name': 'flag', 'point': true}}");
    Scene* scene = scene_open(
        write_tmx("<tileset firstgid='1' source='plain.tsx'/><objectgroup>"
                  "<object template='parts/barrel.tx' y='64'/><object template='parts/flag.tj' x='32'/>"
                  "<object template='parts/barrel.tx' name='big' x='32' width='64' height='64'>" PROPERTY(
                      "density", "1") "</object>"
                                      "<object template='parts/barrel.tx' name='square' gid='1' x='160'>" STATIC
                                      "</object></objectgroup>"),
        NULL);
    assert_int_equal(remove(map_folder_path("things.tsj")), 0);
    rtk_world* world = new_world();
    scene_build(scene, world);
    scene_close(scene);
    rtk_body barrel = rtk_body_find(world, "barrel");
    assert_at(rtk_body_position(world, barrel), 0.5, 0.5);
    assert_near(rtk_body_mass(world, barrel), RTK_PI / 2, 1e-4);
    assert_string_equal(rtk_property_text(world, rtk_of_body(barrel), "class", ""), "barrel");
    assert_near(rtk_body_mass(world, rtk_body_find(world, "big")), 4 * RTK_PI, 1e-4);
    assert_int_equal(first_shape(world, rtk_body_find(world, "square")).kind, RTK_POLYGON);
    assert_at(marker(world, "flag").position, 2, 4);
    rtk_world_destroy(world);
    assert_contains(map_refusal(map_folder_path("map.tmx")), "tileset \"../things.tsj\": No such file");
}

TEST(mistakes_are_named_with_their_place)
{
    write_map_file("loop.tx", "<template><object template='loop.tx'/></template>");
    const char* const cases[][2] = {
        { IN_LAYER("\n<object id='7' width='1' height='1'>" PROPERTY("bodyType", "statik") "</object>"),
            "map.tmx: layer \"collision\" (line 2): object 7 (line 3): property \"bodyType\" must be static, kinematic "
            "or dynamic, not \"statik\"" },
        { IN_LAYER("<object x='nan'/>"), "\"x\" must be a number" },
        { IN_LAYER("<object width='9' height='9'>" PROPERTY("friction", "-1") "</object>"), "friction is -1" },
        { IN_LAYER("<object width='9' height='9'>" PROPERTY("sensor", "yes") "</object>"),
            "true or false, not \"yes\"" },
        { IN_LAYER("<object><polygon points='0,0 9,9 9,0 0,9'/></object>"), "crosses itself" },
        { IN_LAYER("<object><polygon points='0,0 4,4 9,9'/></object>"), "degenerate" },
        { IN_LAYER("<object><polygon points='0,0 4'/></object>"), "line 2: \"points\" must be pairs" },
        { IN_LAYER("<object gid='3'/>"), "no tileset has gid 3" },
        { IN_LAYER("<object template='loop.tx'/>"), "template \"loop.tx\" has a template of its own" },
        { IN_LAYER("<object template='map.tmx'/>"), "expected a Tiled template, not a \"map\"" },
        { "<tileset source='parts'/>", "not a regular file" },
        { PROPERTY("pixelsPerMeter", "0"), "at least 0.001" },
        { "<group>", "line 2: mismatched tag" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_contains(map_refusal(write_tmx(cases[i][0])), cases[i][1]);
    assert_contains(
        map_refusal(write_map_file("map.tmx", "<map orientation='isometric'/>")), "isometric, and only orthogonal");
    assert_contains(map_refusal(write_map_file("map.tmj", "{}")), "\"tilewidth\" is missing");
    assert_contains(map_refusal(write_map_file("map.tmx", "<!DOCTYPE map [<!ENTITY a 'b'>]><map/>")), "DOCTYPE");
}

static const char* write_repeated(
    const char* start, const char* opening, const char* closing, int count, const char* end)
{
    static char text[1 << 17];
    char* next = stpcpy(text, start);
    for (int i = 0; i < 2 * count; i++)
        next = stpcpy(next, i < count ? opening : closing);
    stpcpy(next, end);
    return write_tmx(text);
}

TEST(a_small_file_cannot_ask_for_too_much)
{
    hash_of(write_repeated("", "<group>", "</group>", 32, ""));
    assert_contains(
        map_refusal(write_repeated("", "<group>", "</group>", 33, "")), "groups are nested more than 32 deep");
    assert_contains(map_refusal(write_repeated("", "<a>", "</a>", 200, "")), "nested more than 128 deep");
    assert_contains(map_refusal(write_repeated("<objectgroup name='collision'><object><polyline points='", "1,1 ", "",
                        1025, "'/></object></objectgroup>")),
        "1025 points, and the limit is 1024");
    char start[1 << 16], *next = stpcpy(start, "<tileset><tile id='0'><objectgroup>");
    for (int i = 0; i < 2000; i++)
        next = stpcpy(next, "<object/>");
    stpcpy(
        next, "</objectgroup></tile></tileset><layer name='collision' width='1001' height='1'><data encoding='csv'>1");
    assert_contains(map_refusal(write_repeated(start, ",1", "", 1000, "</data></layer>")), "too complex");
}

RUN_TESTS(CASE(objects_become_bodies_markers_or_nothing), CASE(groups_offset_and_objects_turn_about_their_origin),
    CASE(every_figure_becomes_shapes), CASE(a_tiles_shapes_flip_and_stretch_with_it),
    CASE(full_tiles_of_a_collision_layer_merge_by_material),
    CASE(every_encoding_gives_the_same_world_and_must_fit_its_layer), CASE(chunks_merge_and_json_means_what_xml_does),
    CASE(templates_and_tilesets_are_read_once_and_overridden_by_the_object), CASE(mistakes_are_named_with_their_place),
    CASE(a_small_file_cannot_ask_for_too_much))
