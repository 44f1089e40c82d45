// Gives the library bad handles, null pointers, bad texts, unknown names and numbers past their limits.

#include <math.h>

#include "suite.h"

static const TlCell CELL = {1, 2};
static const TlRegion REGION = {0, 0, 2, 2};

// Room for any result.
static union {
    TlHandle handle;
    TlPack pack;
    TlWorldInfo info;
    TlSave save;
    TlTileStack stack;
    TlMap map;
    TlAtlas atlas;
    TlAtlasFrame frame;
    TlListChunkEvent events;
    TlListRegion rects;
    TlListDrawItem items;
    TlListSite sites;
    TlListWay ways;
    TlListRefusal refusals;
    TlText text;
    TlCell cell;
    double number;
} room;

#define EACH_FAILS(status, words, ...)                                                                                 \
    do {                                                                                                               \
        TlStatus statuses[] = {__VA_ARGS__};                                                                           \
        for (size_t at = 0; at < sizeof statuses / sizeof *statuses; at++) {                                           \
            if (statuses[at] != (status)) fprintf(stderr, "call %zu gave %d\n", at + 1, (int)statuses[at]);            \
            CHECK(statuses[at] == (status) && strstr(tl_message(), words));                                            \
        }                                                                                                              \
    } while (0)

typedef struct {
    TlHandle pack, world, focus, chunk, atlas;
} Handles;

static void calls_with_results_fail(TlStatus status, const char *words, Handles own, const char *save, void *out) {
    EACH_FAILS(status, words, tl_world_new(own.pack, NULL, out), tl_world_load(own.pack, save, NULL, out),
               tl_world_save(own.world, out), tl_world_pack(own.world, out), tl_world_info(own.world, out),
               tl_world_tile(own.world, CELL, out), tl_world_chunk(own.world, CELL, out),
               tl_world_generate(own.world, REGION, out), tl_map_tile(own.chunk, CELL, out),
               tl_map_collision(own.chunk, out), tl_focus_new(own.world, CELL, 1, out), tl_world_update(own.world, out),
               tl_world_settle(own.world, out), tl_atlas_new(own.world, out), tl_atlas_draw(own.atlas, own.chunk, out),
               tl_atlas_frame(own.atlas, 0, 0, out), tl_world_biome(own.world, CELL, out),
               tl_world_field(own.world, "elevation", CELL, out), tl_world_sites(own.world, REGION, out),
               tl_world_roads(own.world, REGION, out), tl_world_rivers(own.world, REGION, out),
               tl_world_nearest_sites(own.world, "village", CELL, 1, out),
               tl_world_nearest_biome(own.world, "ocean", CELL, out), tl_world_take_refused_pins(own.world, out));
}

static void handles_are_refused(const char *words, Handles own, const char *save) {
    TlHandle world = own.world;
    calls_with_results_fail(TL_STATUS_BAD_HANDLE, words, own, save, &room);
    EACH_FAILS(TL_STATUS_BAD_HANDLE, words, tl_world_set_seed(world, "2"), tl_world_set_preset(world, "wet"),
               tl_world_set_knob(world, "sea_level", 0), tl_world_set_theme(world, "day"),
               tl_focus_move(own.focus, CELL, 1), tl_world_set(world, CELL, "hut"), tl_world_unset(world, CELL),
               tl_world_pin(world, CELL, "hut"), tl_world_queue_pin(world, CELL, "hut"), tl_world_unpin(world, CELL),
               tl_world_paint_biome(world, CELL, 1, "ocean"), tl_world_paint_field(world, CELL, 1, "elevation", 1),
               tl_world_group_edits(world, true), tl_world_undo(world), tl_world_redo(world));
}

static void names_are_refused(TlStatus status, const char *words, Handles own, TlText name) {
    TlValue knob = {name, 0};
    TlHandle world = own.world;
    EACH_FAILS(status, words, tl_world_new(own.pack, &(TlOptions){.knobs = {&knob, 1}}, &room.handle),
               tl_world_set_preset(world, name), tl_world_set_knob(world, name, 0), tl_world_set_theme(world, name),
               tl_world_field(world, name, CELL, &room.number),
               tl_world_nearest_sites(world, name, CELL, 1, &room.sites),
               tl_world_nearest_biome(world, name, CELL, &room.cell), tl_world_set(world, CELL, name),
               tl_world_pin(world, CELL, name), tl_world_queue_pin(world, CELL, name));
}

static void texts_are_refused(TlStatus status, const char *words, Handles own, TlText text) {
    names_are_refused(status, words, own, text);
    EACH_FAILS(status, words, tl_pack_open(text, 0, &room.pack), tl_world_load(own.pack, text, NULL, &room.handle),
               tl_world_open(text, NULL, &room.handle), tl_world_set_seed(own.world, text),
               tl_world_paint_biome(own.world, CELL, 1, text), tl_world_paint_field(own.world, CELL, 1, text, 1));
}

static void cells_are_refused(Handles own, TlCell far) {
    TlHandle world = own.world;
    TlRegion region = {far.x, far.y, 1, 1};
    EACH_FAILS(TL_STATUS_OUT_OF_RANGE, "", tl_world_tile(world, far, &room.stack),
               tl_world_chunk(world, far, &room.map), tl_world_generate(world, region, &room.map),
               tl_map_tile(own.chunk, far, &room.stack), tl_focus_new(world, far, 1, &room.handle),
               tl_focus_move(own.focus, far, 1), tl_world_biome(world, far, &room.text),
               tl_world_field(world, "elevation", far, &room.number), tl_world_sites(world, region, &room.sites),
               tl_world_nearest_sites(world, "village", far, 1, &room.sites),
               tl_world_nearest_biome(world, "ocean", far, &room.cell), tl_world_set(world, far, "hut"),
               tl_world_unset(world, far), tl_world_pin(world, far, "hut"), tl_world_queue_pin(world, far, "hut"),
               tl_world_unpin(world, far), tl_world_paint_biome(world, far, 1, "ocean"));
}

static void numbers_are_refused(Handles own) {
    TlHandle world = own.world, *out = &room.handle;
    cells_are_refused(own, (TlCell){INT32_MIN, INT32_MAX});
    cells_are_refused(own, (TlCell){0, (1 << 30) + 1});
    EACH_FAILS(TL_STATUS_OUT_OF_RANGE, "", tl_pack_open("tests/glen", 200, &room.pack),
               tl_pack_from_bundle((TlArrayU8){(uint8_t *)"", SIZE_MAX}, 0, &room.pack),
               tl_world_new(own.pack, &(TlOptions){.generator = 200}, out),
               tl_world_new(own.pack, &(TlOptions){.threads = UINT32_MAX}, out),
               tl_world_new(own.pack, &(TlOptions){.pool_chunks = UINT32_MAX}, out),
               tl_world_new(own.pack, &(TlOptions){.threads = 1, .inline_blocks = 1}, out),
               tl_world_set_knob(world, "sea_level", 9), tl_world_set_knob(world, "sea_level", NAN),
               tl_world_generate(world, (TlRegion){0, 0, 0, 4}, &room.map),
               tl_world_generate(world, (TlRegion){0, 0, 1 << 20, 1 << 20}, &room.map),
               tl_world_generate(world, (TlRegion){0, 0, UINT32_MAX, 1}, &room.map),
               tl_world_roads(world, (TlRegion){0, 0, 8193, 1}, &room.ways),
               tl_atlas_frame(own.atlas, UINT32_MAX, 0, &room.frame));
    FAILS(MISFIT, "radius", tl_world_paint_biome(world, CELL, 0, "ocean"));
    FAILS(MISFIT, "no biome", tl_world_paint_biome(world, CELL, 1, "moon"));
    FAILS(MISFIT, "limit", tl_world_paint_field(world, CELL, 1, "elevation", NAN));
    TlAtlasFrame frame;
    OK(tl_atlas_frame(own.atlas, 0, NAN, &frame));
}

static void other_packs_and_saves_are_refused(Handles own, const char *save) {
    FAILS(BAD_PACK, "no pack at `nowhere`", tl_pack_open("nowhere", 0, &room.pack));
    FAILS(BAD_PACK, "", tl_pack_from_bundle((TlArrayU8){NULL, 0}, 0, &room.pack));
    FAILS(BAD_SAVE, "nowhere.world", tl_world_open("nowhere.world", NULL, &room.handle));
    FAILS(BAD_SAVE, "damaged", tl_world_load(own.pack, "seed = ", NULL, &room.handle));

    TlHandle world;
    TlPack pack;
    TlMap map;
    TlAtlas atlas;
    OK(tl_world_open("../../tests/frozen/v1/vale.world", &(TlOptions){.inline_blocks = 8}, &world));
    OK(tl_world_pack(world, &pack));
    OK(tl_world_generate(own.world, REGION, &map));
    OK(tl_atlas_new(world, &atlas));
    FAILS(BAD_HANDLE, "only a chunk", tl_atlas_draw(own.atlas, map.handle, &room.items));
    FAILS(BAD_HANDLE, "the pack `vale`", tl_atlas_draw(atlas.handle, own.chunk, &room.items));
    FAILS(PACK_CHANGED, "needs the pack `glen`", tl_world_load(pack.handle, save, NULL, &room.handle));
    TlHandle accepted;
    OK(tl_world_load(pack.handle, save, &(TlOptions){.inline_blocks = 8, .accept_changes = true}, &accepted));
    TlHandle handles[] = {world, pack.handle, map.handle, atlas.handle, accepted};
    for (int at = 0; at < 5; at++) OK(tl_free(handles[at]));
}

void misuse(const TlPack *pack) {
    TlPack copy;
    TlListChunkEvent events;
    TlMap chunk;
    TlAtlas atlas;
    TlSave save, after;
    TlHandle world = new_world(pack), focus;
    OK(tl_world_pack(world, &copy));
    OK(tl_focus_new(world, CELL, 0, &focus));
    OK(tl_world_settle(world, &events));
    OK(tl_world_chunk(world, CELL, &chunk));
    OK(tl_atlas_new(world, &atlas));
    OK(tl_world_save(world, &save));
    Handles own = {copy.handle, world, focus, chunk.handle, atlas.handle};
    size_t handle_count = tl_handle_count();
    memset(&room, 0x5a, sizeof room);

    handles_are_refused("is zero", (Handles){0}, save.text);
    handles_are_refused("never given out", (Handles){1, 2, 3, SIZE_MAX, (size_t)&room}, save.text);
    handles_are_refused("and not of", (Handles){world, copy.handle, atlas.handle, events.handle, focus}, save.text);
    calls_with_results_fail(TL_STATUS_NULL_POINTER, "`out` is null", own, save.text, NULL);
    EACH_FAILS(TL_STATUS_NULL_POINTER, "is null", tl_pack_open("meadow", 0, NULL),
               tl_world_open("my.world", NULL, NULL), tl_pack_from_bundle((TlArrayU8){NULL, 8}, 0, &room.pack),
               tl_world_new(own.pack, &(TlOptions){.knobs = {NULL, 1}}, &room.handle));
    texts_are_refused(TL_STATUS_NULL_POINTER, "is null", own, NULL);
    texts_are_refused(TL_STATUS_BAD_TEXT, "not UTF-8", own, "caf\xe9");
    FAILS(BAD_TEXT, "`seed`", tl_world_new(own.pack, &(TlOptions){.seed = "\xed\xa0\x80"}, &room.handle));
    names_are_refused(TL_STATUS_UNKNOWN_NAME, "`%s moon`", own, "%s moon");
    numbers_are_refused(own);
    other_packs_and_saves_are_refused(own, save.text);

    // None of that has written a result, made a handle or changed the world.
    for (size_t at = 0; at < sizeof room; at++) CHECK(((uint8_t *)&room)[at] == 0x5a);
    CHECK(tl_handle_count() == handle_count);
    OK(tl_world_save(world, &after));
    SAME(after.text, save.text);

    TlHandle handles[] = {world, copy.handle, focus, chunk.handle, atlas.handle, events.handle, after.handle};
    for (int at = 0; at < 7; at++) {
        OK(tl_free(handles[at]));
        FAILS(BAD_HANDLE, "has been freed", tl_free(handles[at]));
    }
    FAILS(BAD_HANDLE, "is zero", tl_free(0));
    // A new world does not bring an old handle back to life.
    world = new_world(pack);
    handles_are_refused("has been freed", own, save.text);
    OK(tl_free(world));
    OK(tl_free(save.handle));
}
