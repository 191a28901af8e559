/* The inside of the Tiled loader. Every file becomes a tree in the form of Tiled's JSON, and all else reads that. */
#pragma once

#include "box2d/base/error.h"
#include "box2d/base/vec.h"
#include "server/scene/tiled/tiled.h"

#include <jansson.h>
#include <string.h>

/* A gid's other bits are its flips. */
#define TILE_ID_BITS 0x0FFFFFFFU

enum {
    MAX_MAP_FILES = 1024,
    MAX_MAP_DEPTH = 32, /* of groups, and of properties in classes */
    MAX_MAP_CELLS = RTK_MAX_GRID_CELLS, /* in all of its collision layers */
    MAX_MAP_SHAPES = 1 << 18,
    MAX_MAP_PROPERTIES = 1 << 16,
    MAX_FIGURE_POINTS = 1024,
    /* Tiles and templates multiply what a small file asks for. A unit is about one step of an inner loop. */
    MAX_MAP_WORK = 1 << 29,
    OBJECT_WORK = 512,
    VALUE_WORK = 64,
};

struct TiledMap {
    char* path;
    json_t* root;
    json_t* files; /* tilesets and templates, by path */
    size_t total_bytes;
};

typedef struct {
    TiledMap* map;
    rtk_world* world;
    rtk_error* error;
    double cell_width, cell_height, pixels_per_metre, height; /* in pixels */
    bool is_infinite;
    uint64_t work, cells, properties, shapes;
} Loader;

/* A part of a file, and the path that the files it names are relative to. */
typedef struct {
    json_t* json;
    const char* path;
} Source;

/* Tiled's coordinates are pixels, with y down and angles in degrees clockwise. */
typedef struct {
    double x, y;
} Point;

typedef struct {
    Point x_axis, y_axis, origin;
} Affine;

/* What a layer passes on to all that is in it. */
typedef struct {
    Point offset;
    bool is_solid;
    rtk_body_desc body;
    rtk_shape_desc material;
} Context;

typedef struct {
    uint32_t gid; /* with its flips; 0 for no tile */
    Source tileset;
    json_t* json; /* NULL if the tileset says nothing of it */
    Point size, offset;
} Tile;

typedef enum { FIGURE_NONE, FIGURE_BOX, FIGURE_ELLIPSE, FIGURE_CAPSULE, FIGURE_POLYGON, FIGURE_POLYLINE } Figure;

/* An object, with what its template and its tile give it. */
typedef struct {
    json_t *own, *base;
    json_t* properties; /* the caller frees them, even after a failure */
    Tile tile;
    Point position, size;
    double degrees;
    Figure figure;
    json_t* points; /* of a polygon or a polyline */
} Object;

/* ---- xml.c and files.c ---- */

json_t* parse_xml(Text text, rtk_error* error);

/* Follows a link to a "tileset" or a "template". */
bool open_link(Loader* loader, const char* from, const char* link, const char* type, Source* file);

/* ---- values.c. Readers leave the value as it is if the key is absent, and take XML's text for numbers. ---- */

bool loader_spend(Loader* loader, uint64_t work);
bool loader_pass_on_error(const Loader* loader);

/* Puts a layer's or an object's name, id and line in front of the error, and returns false. */
bool loader_locate(const Loader* loader, const char* kind, const json_t* json);

/* "" if it is absent. */
const char* get_text(const json_t* json, const char* key);
bool get_number(const Loader* loader, const json_t* json, const char* key, double* value);
bool get_whole(const Loader* loader, const json_t* json, const char* key, int64_t least, int64_t* value);
bool get_point(const Loader* loader, const json_t* json, const char* x_key, const char* y_key, Point* point);
bool get_list(const Loader* loader, const json_t* json, const char* key, json_t** list);

/* Adds something's custom properties to an object of texts. */
bool gather_properties(Loader* loader, const json_t* json, json_t* properties);
bool store_properties(Loader* loader, rtk_owner owner, json_t* properties);

/* NULL if it is absent. Case and underscores do not matter. */
const char* find_property(json_t* properties, const char* key);
bool get_property_number(const Loader* loader, json_t* properties, const char* key, float* value);

/* Changes whatever the properties have a say in. */
bool apply_properties(const Loader* loader, json_t* properties, Context* context);

/* ---- tilesets.c ---- */

bool open_tileset(Loader* loader, Source reference, Source* tileset);

/* Among the tilesets of a map or a template. */
bool find_tile(Loader* loader, Source file, uint32_t gid, Tile* tile);

/* The objects that were drawn on it in the collision editor, or NULL. */
json_t* tile_figures(const Tile* tile);

bool tile_is_transposed(const Tile* tile);

/* From the pixels of its image to a frame at its centre, flipped, when it is drawn at this size. */
Affine tile_frame(const Tile* tile, Point size);

/* ---- objects.c ---- */

bool read_map_object(Loader* loader, Source source, Object* object);

/* At a place on the map. */
rtk_body add_map_body(Loader* loader, rtk_body_desc desc, Point at, const char* class_name, json_t* properties);
bool add_objects(Loader* loader, const json_t* layer, const Context* context);

/* ---- figures.c. A frame leads from pixels to pixels about the body's origin. ---- */

Affine affine_move(Point by);
Affine affine_turn(double degrees);
Affine affine_then(Affine first, Affine second);
Point affine_apply(Affine affine, Point point);
float to_radians(double degrees);
rtk_vec2 to_metres(const Loader* loader, Point pixels);

bool loader_count_shapes(Loader* loader, uint64_t count);

/* The frame starts at the object's own origin, and has its rotation. */
bool add_figure(Loader* loader, rtk_body body, const Object* object, Affine frame, const rtk_shape_desc* material);
bool add_tile_figures(Loader* loader, rtk_body body, const Tile* tile, Affine frame, const Context* context);

/* ---- cells.c and tile_layer.c ---- */

/* Of a layer, or of one of its chunks. */
bool decode_cells(const Loader* loader, const json_t* layer, const json_t* data, uint32_t* gids, uint32_t count);
bool add_tile_layer(Loader* loader, const json_t* layer, json_t* properties, const Context* context);
