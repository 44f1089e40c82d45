// tileloom: endless, seamless tile worlds. cbindgen writes this file from ../src, so do not edit it.
//
// Errors   A call gives a `TlStatus`, and writes its result to `out` only if that is `TL_STATUS_OK`.
// Memory   Give every handle to `tl_free` once. The pointers in a struct with a `handle` last until then.
//          The library keeps no pointer of yours. One that is not null must be valid throughout the call.
// Threads  Any thread may call any function, with any handle. Calls on one world take turns.

#ifndef TILELOOM_H
#define TILELOOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rises whenever a struct or a function changes, so that programs built for another value must be built again.
#define TL_ABI 1

// Cells along each side of a chunk.
#define TL_CHUNK_SIDE 32

// The most layers that a pack can have.
#define TL_MAX_LAYERS 16

// How a call ended. After any but `TL_STATUS_OK`, `tl_message` says why, and `out` is as it was.
typedef enum {
    // It worked.
    TL_STATUS_OK = 0,
    // The call was right, but there is nothing: the chunk is not ready, or no edit is left to undo.
    TL_STATUS_ABSENT = 1,
    // A handle is zero, freed, made up, or of another kind.
    TL_STATUS_BAD_HANDLE = 2,
    // A pointer is null.
    TL_STATUS_NULL_POINTER = 3,
    // A text is not UTF-8.
    TL_STATUS_BAD_TEXT = 4,
    // The pack has no preset, theme, knob, tile, biome, site or field of that name.
    TL_STATUS_UNKNOWN_NAME = 5,
    // A number, a cell or a region is past its limit.
    TL_STATUS_OUT_OF_RANGE = 6,
    // An edit cannot take effect, and was not made.
    TL_STATUS_MISFIT = 7,
    // A pack or its art cannot be read or used.
    TL_STATUS_BAD_PACK = 8,
    // A saved world cannot be read or used.
    TL_STATUS_BAD_SAVE = 9,
    // A world was saved with another pack, or before its pack's rules changed. See `accept_changes`.
    TL_STATUS_PACK_CHANGED = 10,
    // The solver's threads have failed. Save the world and load it again.
    TL_STATUS_SOLVER_FAILED = 11,
    // A bug in tileloom. If it struck in a world, that world can only be freed.
    TL_STATUS_PANIC = 12,
} TlStatus;

// Which field of a `TlProperty` has its value.
typedef enum {
    // `integer` is 0 or 1.
    TL_PROPERTY_KIND_FLAG = 0,
    // `integer` has it, and `number` the nearest that it can.
    TL_PROPERTY_KIND_INTEGER = 1,
    TL_PROPERTY_KIND_NUMBER = 2,
    TL_PROPERTY_KIND_TEXT = 3,
} TlPropertyKind;

// A chunk is ready once, changes any number of times, is dropped, and may then start again.
typedef enum {
    TL_EVENT_KIND_READY = 0,
    TL_EVENT_KIND_CHANGED = 1,
    TL_EVENT_KIND_DROPPED = 2,
} TlEventKind;

// Names an object until `tl_free`. It is a number, never an address, and never 0.
typedef size_t TlHandle;

// UTF-8 that ends in a zero.
typedef const char *TlText;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlText *items;
    size_t count;
} TlArrayText;

// A number with a name.
typedef struct {
    TlText name;
    double value;
} TlValue;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlValue *items;
    size_t count;
} TlArrayValue;

// Anything else that a pack says of a tile. The fields that its kind does not use are 0 or null.
typedef struct {
    TlText name;
    TlPropertyKind kind;
    int64_t integer;
    double number;
    TlText text;
} TlProperty;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlProperty *items;
    size_t count;
} TlArrayProperty;

// A tile, and what it means to a game. Where `solid`, `cost` or `visibility` is -1, the tiles beneath it decide.
typedef struct {
    // Its name within its layer.
    TlText name;
    // A position among the pack's `layers`.
    uint32_t layer;
    // Whether it stands for nothing, as the first tile of a layer of props does.
    bool is_empty;
    // 1 if it blocks movement, and 0 if it lets through what those beneath would block, as a bridge does.
    int8_t solid;
    // The time that it takes to cross, where open ground takes 1.
    double cost;
    // The share of sight that passes through it.
    double visibility;
    TlArrayText tags;
    // What can be gathered from it, and how much.
    TlArrayValue resources;
    TlArrayProperty properties;
} TlTileInfo;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlTileInfo *items;
    size_t count;
} TlArrayTileInfo;

// A number that shapes a world.
typedef struct {
    TlText name;
    double least;
    double most;
    double default_value;
} TlKnob;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlKnob *items;
    size_t count;
} TlArrayKnob;

// A compiled pack, which any number of worlds can share.
typedef struct {
    TlHandle handle;
    TlText id;
    TlText version;
    TlText license;
    TlText description;
    // `square`, `hex` or `triangle`.
    TlText topology;
    // The generator that it was compiled for.
    uint32_t generator;
    // From the bottom up.
    TlArrayText layers;
    // A tile id is a position in this.
    TlArrayTileInfo tiles;
    // The first is the default.
    TlArrayText presets;
    // The first, if there is any, is the default.
    TlArrayText themes;
    TlArrayText biomes;
    TlArrayText fields;
    TlArrayKnob knobs;
    // Faults that do not stop generation.
    TlArrayText warnings;
} TlPack;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const uint8_t *items;
    size_t count;
} TlArrayU8;

// How to make a world. A field that is 0 or null keeps its default, or what the world was saved with.
typedef struct {
    // A number or any text. The default is `1`.
    TlText seed;
    TlText preset;
    TlText theme;
    TlArrayValue knobs;
    // The default is the pack's. Any other compiles the pack again, and a saved world refuses it.
    uint32_t generator;
    // Solves on this many threads of its own, up to 1,024. By default all worlds share one for each core.
    uint32_t threads;
    // In place of `threads`: solves within `tl_world_update`, about this many chunks in each call.
    uint32_t inline_blocks;
    // How many chunks can be resident at once. The default is about 4,096.
    uint32_t pool_chunks;
    // Loads a saved world even if its pack has changed. It keeps its edits, but its other tiles may differ.
    bool accept_changes;
} TlOptions;

// The text of a world file.
typedef struct {
    TlHandle handle;
    TlText text;
} TlSave;

// A world's choices and state at one moment.
typedef struct {
    TlHandle handle;
    TlText seed;
    TlText preset;
    // Null if the pack has none.
    TlText theme;
    TlArrayValue knobs;
    // Grows with every edit, undo and redo, so it tells whether there is anything to save.
    uint64_t edition;
    uint32_t generator;
    uint32_t resident_chunks;
    // Whether all that its foci want is ready, and no pin is queued.
    bool is_settled;
} TlWorldInfo;

// A cell, up to 2^30 from 0,0 on each axis. x grows right and y grows down.
typedef struct {
    int32_t x;
    int32_t y;
} TlCell;

// What stands in one cell. It has nothing to free, and its names last as long as the library is loaded.
typedef struct {
    // The topmost terrain at the cell's top left corner, or else the bottom tile.
    TlText terrain;
    // Null if the world has no biomes.
    TlText biome;
    // What lies on the cell, such as a river or a village, or null.
    TlText stamp;
    // The time that it takes to cross, where open ground takes 1.
    double cost;
    // The share of sight that passes through.
    double visibility;
    // The id of the tile in each layer, from the bottom up.
    uint16_t tiles[TL_MAX_LAYERS];
    uint32_t layer_count;
    // Whether it blocks movement. A cell of two triangles does if either does.
    bool is_solid;
} TlTileStack;

// A rectangle of cells, from its top left one.
typedef struct {
    int32_t x;
    int32_t y;
    uint32_t width;
    uint32_t height;
} TlRegion;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const uint16_t *items;
    size_t count;
} TlArrayU16;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlArrayU16 *items;
    size_t count;
} TlArrayArrayU16;

// The tiles of a chunk or a region at one moment. They never change.
typedef struct {
    TlHandle handle;
    TlRegion region;
    // For each layer from the bottom up, a plane of tile ids, row by row.
    TlArrayArrayU16 layers;
} TlMap;

// A list that lasts until its `handle` is freed. An empty one has a handle too.
typedef struct {
    TlHandle handle;
    const TlRegion *items;
    size_t count;
} TlListRegion;

// What has become of a chunk.
typedef struct {
    TlEventKind kind;
    // The chunk's top left cell.
    TlCell origin;
} TlChunkEvent;

// A list that lasts until its `handle` is freed. An empty one has a handle too.
typedef struct {
    TlHandle handle;
    const TlChunkEvent *items;
    size_t count;
} TlListChunkEvent;

// One image of an atlas.
typedef struct {
    uint32_t width;
    uint32_t height;
    // Four bytes for each pixel, row by row from the top, in sRGB with straight alpha.
    TlArrayU8 rgba;
} TlAtlasPage;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlAtlasPage *items;
    size_t count;
} TlArrayAtlasPage;

// One picture of a sprite: a rectangle of a page, in pixels from its top left.
typedef struct {
    uint32_t page;
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
    // How long it shows. It is 0 in a sprite that never changes.
    uint32_t ms;
} TlAtlasFrame;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlAtlasFrame *items;
    size_t count;
} TlArrayAtlasFrame;

// One variant of a tile.
typedef struct {
    // Its tile, as `LAYER/TILE`.
    TlText name;
    // They are of one size, and show in turn for ever. There is at least one.
    TlArrayAtlasFrame frames;
} TlAtlasSprite;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlAtlasSprite *items;
    size_t count;
} TlArrayAtlasSprite;

// A place or a step that need not be whole.
typedef struct {
    double x;
    double y;
} TlPoint;

// The pictures of a pack in one theme. It serves every world of that pack, whatever its seed, preset and edits.
typedef struct {
    TlHandle handle;
    TlArrayAtlasPage pages;
    TlArrayAtlasSprite sprites;
    // The box of the cell at x,y has its top left at `x * step_x + y * step_y`, in pixels. y grows down.
    TlPoint step_x;
    TlPoint step_y;
    // The size of a cell's box, in pixels.
    uint32_t cell_width;
    uint32_t cell_height;
    // Whether its pixels should stay sharp as they grow.
    bool is_pixel_art;
} TlAtlas;

// One sprite to draw. To join the lists of several chunks, or to put a player among the trees, sort stably by `pass`,
// then by `foot`, and then from left to right.
typedef struct {
    // A position among the atlas's `sprites`.
    uint32_t sprite;
    // The top left of its picture, in pixels from the box of its chunk's top left cell.
    float x;
    float y;
    // A factor on its width and height.
    float scale;
    // Factors on its colour. They may be above 1.
    float red;
    float green;
    float blue;
    // 0 for the ground, in which no cell hides another. All that stands upright comes in later ones.
    uint32_t pass;
    // The bottom of its cell's box, in the pixels of `y`.
    float foot;
    // The cell and the layer of its tile.
    TlCell cell;
    uint32_t layer;
} TlDrawItem;

// A list that lasts until its `handle` is freed. An empty one has a handle too.
typedef struct {
    TlHandle handle;
    const TlDrawItem *items;
    size_t count;
} TlListDrawItem;

// A village, a ruin or the like.
typedef struct {
    // Such as `site:3,-2`. It is the same in every run and from every region.
    TlText id;
    TlText kind;
    // Its middle.
    TlCell cell;
    // How far it reaches from there, in cells.
    double radius;
} TlSite;

// A list that lasts until its `handle` is freed. An empty one has a handle too.
typedef struct {
    TlHandle handle;
    const TlSite *items;
    size_t count;
} TlListSite;

// Items in a row. With a `count` of 0, `items` may be null.
typedef struct {
    const TlPoint *items;
    size_t count;
} TlArrayPoint;

// A road or a river.
typedef struct {
    // It is the same in every run and from every region.
    TlText id;
    // Its middle line, in cells. A river's runs downstream.
    TlArrayPoint points;
    // The ids of the sites that it joins.
    TlArrayText sites;
} TlWay;

// A list that lasts until its `handle` is freed. An empty one has a handle too.
typedef struct {
    TlHandle handle;
    const TlWay *items;
    size_t count;
} TlListWay;

// A queued pin that did not fit.
typedef struct {
    TlCell cell;
    // Which pin it was, and why.
    TlText message;
} TlRefusal;

// A list that lasts until its `handle` is freed. An empty one has a handle too.
typedef struct {
    TlHandle handle;
    const TlRefusal *items;
    size_t count;
} TlListRefusal;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `TL_ABI` of the library that is loaded.
uint32_t tl_abi(void);

// Why this thread's latest call that did not give `TL_STATUS_OK` did not. It is never null, and lasts until the
// thread's next such call.
const char *tl_message(void);

// Frees any handle, and all that the struct which it came in points to. Handles may be freed in any order.
TlStatus tl_free(TlHandle handle);

// How many handles have not been freed, for finding leaks.
size_t tl_handle_count(void);

// Opens and compiles a built-in pack such as `overworld@2`, or the folder, bundle or foreign file at a path. All but a
// bundle run trial solves, which can take seconds. A `generator` of 0 means a bundle's own, or else the newest.
TlStatus tl_pack_open(TlText name_or_path, uint32_t generator, TlPack *out);

// Like `tl_pack_open`, for the bytes of a `.tileloom` file. It copies them.
TlStatus tl_pack_from_bundle(TlArrayU8 bytes, uint32_t generator, TlPack *out);

// Makes a world, and solves nothing yet. `options` may be null, here and in the next two.
TlStatus tl_world_new(TlHandle pack, const TlOptions *options, TlHandle *out);

// Makes a world of a pack from the text that `tl_world_save` gave. It reads no file that the text names.
TlStatus tl_world_load(TlHandle pack, TlText text, const TlOptions *options, TlHandle *out);

// Opens a world file, with the pack, theme and height map that it names, and compiles that pack.
TlStatus tl_world_open(TlText path, const TlOptions *options, TlHandle *out);

// A world's choices and edits as text, with the pins that are still queued. It holds no tiles and no undo history.
TlStatus tl_world_save(TlHandle world, TlSave *out);

// The pack of a world, under a new handle.
TlStatus tl_world_pack(TlHandle world, TlPack *out);

// A world's present choices and state.
TlStatus tl_world_info(TlHandle world, TlWorldInfo *out);

// Becomes the world of another seed, and keeps its edits. Every chunk is dropped, and the foci load the new ones.
TlStatus tl_world_set_seed(TlHandle world, TlText seed);

// Like `tl_world_set_seed`, for one of the pack's `presets`.
TlStatus tl_world_set_preset(TlHandle world, TlText preset);

// Like `tl_world_set_seed`, for one of the pack's `knobs`.
TlStatus tl_world_set_knob(TlHandle world, TlText knob, double value);

// Chooses which of the pack's `themes` the next `tl_atlas_new` has. No tile changes.
TlStatus tl_world_set_theme(TlHandle world, TlText theme);

// What stands in a cell. It is `TL_STATUS_ABSENT` until a focus has made its chunk ready.
TlStatus tl_world_tile(TlHandle world, TlCell cell, TlTileStack *out);

// The chunk that holds a cell, with nothing copied. It is `TL_STATUS_ABSENT` unless that chunk is ready.
TlStatus tl_world_chunk(TlHandle world, TlCell cell, TlMap *out);

// The tiles of any region, up to 2 GiB of them. It needs no focus, and waits for the solver.
TlStatus tl_world_generate(TlHandle world, TlRegion region, TlMap *out);

// What stands in a cell, which is counted from the world's 0,0. It is `TL_STATUS_ABSENT` outside the map.
TlStatus tl_map_tile(TlHandle map, TlCell cell, TlTileStack *out);

// Rectangles that cover exactly a map's solid cells, without overlap.
TlStatus tl_map_collision(TlHandle map, TlListRegion *out);

// Keeps the chunks within `radius` cells of `centre`, on both axes, resident until the focus is freed. A world may
// have several. If they want more than `pool_chunks`, the nearest are kept.
TlStatus tl_focus_new(TlHandle world, TlCell centre, uint32_t radius, TlHandle *out);

// Moves and resizes a focus. Chunks ahead of its motion load first. Once its world is freed, this does nothing.
TlStatus tl_focus_move(TlHandle focus, TlCell centre, uint32_t radius);

// Takes in what the solver has finished, and gives it more. Call it in every frame: it never waits for other threads.
// The events are those since the last call, in order, so a chunk may have been dropped again by the end of them.
TlStatus tl_world_update(TlHandle world, TlListChunkEvent *out);

// Like `tl_world_update`, but waits until all that the foci want is ready, and no pin is queued.
TlStatus tl_world_settle(TlHandle world, TlListChunkEvent *out);

// Loads the art of a world's present theme. That can take seconds, so do it once.
TlStatus tl_atlas_new(TlHandle world, TlAtlas *out);

// What a map from `tl_world_chunk` shows, in drawing order. Sprites may reach outside the chunk.
TlStatus tl_atlas_draw(TlHandle atlas, TlHandle chunk, TlListDrawItem *out);

// The frame that a sprite shows at a time.
TlStatus tl_atlas_frame(TlHandle atlas, uint32_t sprite, double seconds, TlAtlasFrame *out);

// The biome of any cell, or `TL_STATUS_ABSENT` in a world with none. The name lasts as long as the library is loaded.
TlStatus tl_world_biome(TlHandle world, TlCell cell, TlText *out);

// One of the pack's `fields` at any cell, from about -1 to 1. It is `TL_STATUS_ABSENT` with the preset `plain`.
TlStatus tl_world_field(TlHandle world, TlText field, TlCell cell, double *out);

// The sites whose middles lie in a region of up to 8,192 cells a side.
TlStatus tl_world_sites(TlHandle world, TlRegion region, TlListSite *out);

// The roads that pass through a region of up to 8,192 cells a side, or right beside it. Each is whole.
TlStatus tl_world_roads(TlHandle world, TlRegion region, TlListWay *out);

// Like `tl_world_roads`, for rivers.
TlStatus tl_world_rivers(TlHandle world, TlRegion region, TlListWay *out);

// Up to `count` sites of a kind, the nearest first. It looks as far as 64 times the sites' spacing.
TlStatus tl_world_nearest_sites(TlHandle world, TlText kind, TlCell from, uint32_t count, TlListSite *out);

// The nearest cell of a biome, or `TL_STATUS_ABSENT` if it finds none within 131,072 cells. Far away, it may pass over
// a small patch.
TlStatus tl_world_nearest_biome(TlHandle world, TlText biome, TlCell from, TlCell *out);

// Replaces one tile at once and mends nothing, as for a felled tree or an opened door. `tile` is a tile's or a
// terrain's name, or `LAYER/NAME` if several layers have it.
TlStatus tl_world_set(TlHandle world, TlCell cell, TlText tile);

// Takes back the tiles that are set in a cell. It is `TL_STATUS_ABSENT` if there are none.
TlStatus tl_world_unset(TlHandle world, TlCell cell);

// Fixes a tile in a cell, and changes what must change within 15 cells, so water grows a shore. It shows at once, but
// may take milliseconds. It is `TL_STATUS_MISFIT` if the tile cannot be joined to its surroundings.
TlStatus tl_world_pin(TlHandle world, TlCell cell, TlText tile);

// Like `tl_world_pin`, but it holds up no frame. A later update shows it, or `tl_world_take_refused_pins` lists it.
TlStatus tl_world_queue_pin(TlHandle world, TlCell cell, TlText tile);

// The queued pins that have been refused since the last call, up to the latest 1,024.
TlStatus tl_world_take_refused_pins(TlHandle world, TlListRefusal *out);

// Removes the pins of a cell. It is `TL_STATUS_ABSENT` if there are none.
TlStatus tl_world_unpin(TlHandle world, TlCell cell);

// Paints one of the pack's `biomes` within a `radius` of 1 to 2,048 cells. Chunks follow over the next updates.
TlStatus tl_world_paint_biome(TlHandle world, TlCell centre, uint32_t radius, TlText biome);

// Like `tl_world_paint_biome`, but adds from -2 to 2 to one of the pack's `fields`, and less towards the rim.
TlStatus tl_world_paint_field(TlHandle world, TlCell centre, uint32_t radius, TlText field, double by);

// With `true`, starts a group of edits that are undone as one, such as a drag. `false` ends it.
TlStatus tl_world_group_edits(TlHandle world, bool grouped);

// Takes back the latest edit or group. It is `TL_STATUS_ABSENT` if there is none.
TlStatus tl_world_undo(TlHandle world);

// Makes the latest edit that was undone again. It is `TL_STATUS_ABSENT` if there is none.
TlStatus tl_world_redo(TlHandle world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TILELOOM_H */
