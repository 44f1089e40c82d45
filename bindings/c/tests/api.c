// Uses every function of the header as a game would. misuse.c has what a game should not do.

#include "suite.h"

static const TlCell HOME = {5, 6};
static const TlRegion HOME_CHUNK = {0, 0, TL_CHUNK_SIDE, TL_CHUNK_SIDE};
enum { GROUND, PAVING, PROPS, CHUNK_CELLS = TL_CHUNK_SIDE * TL_CHUNK_SIDE };

static uint16_t tile_id(const TlPack *pack, const char *name) {
    uint16_t id = 0;
    while (strcmp(pack->tiles.items[id].name, name) != 0) CHECK(++id < pack->tiles.count);
    return id;
}

static TlTileStack tile(TlHandle world, TlCell cell) {
    TlTileStack stack;
    OK(tl_world_tile(world, cell, &stack));
    return stack;
}

// How many events of a kind the chunk at 0,0 has had.
static int settle(TlHandle world, TlEventKind kind) {
    TlListChunkEvent events;
    OK(tl_world_settle(world, &events));
    int count = 0;
    for (size_t at = 0; at < events.count; at++) {
        TlChunkEvent event = events.items[at];
        count += event.kind == kind && event.origin.x == 0 && event.origin.y == 0;
    }
    OK(tl_free(events.handle));
    return count;
}

// Whether one world's resident chunk at 0,0 is what the other generates there.
static bool are_alike(TlHandle streamed, TlHandle generated) {
    TlMap one, other;
    OK(tl_world_chunk(streamed, HOME, &one));
    OK(tl_world_generate(generated, HOME_CHUNK, &other));
    CHECK(memcmp(&one.region, &other.region, sizeof one.region) == 0 && one.layers.count == 3);
    bool alike = true;
    for (size_t layer = 0; layer < one.layers.count; layer++) {
        CHECK(one.layers.items[layer].count == CHUNK_CELLS);
        alike &= memcmp(one.layers.items[layer].items, other.layers.items[layer].items, 2 * CHUNK_CELLS) == 0;
    }
    OK(tl_free(one.handle));
    OK(tl_free(other.handle));
    return alike;
}

static void a_pack_describes_itself(const TlPack *pack) {
    SAME(pack->id, "glen");
    SAME(pack->version, "0.2.0");
    SAME(pack->license, "CC0-1.0");
    SAME(pack->description, "Ein Tal für Tests 🌲");
    SAME(pack->topology, "square");
    CHECK(pack->generator == 1 && pack->layers.count == 3 && pack->themes.count == 2 && pack->knobs.count == 1);
    SAME(pack->layers.items[PROPS], "props");
    SAME(pack->presets.items[pack->presets.count - 1], "plain");
    SAME(pack->themes.items[1], "autumn");
    SAME(pack->biomes.items[1], "forest");
    SAME(pack->fields.items[0], "elevation");
    TlKnob knob = pack->knobs.items[0];
    SAME(knob.name, "sea_level");
    CHECK(knob.least == -0.5 && knob.most == 0.5 && knob.default_value == 0.125);

    TlTileInfo none = pack->tiles.items[tile_id(pack, "none")];
    CHECK(none.is_empty && none.solid == -1 && none.cost == -1 && none.visibility == -1 && none.tags.count == 0);
    CHECK(pack->tiles.items[tile_id(pack, "road")].solid == 0);
    TlTileInfo chest = pack->tiles.items[tile_id(pack, "chest")];
    CHECK(chest.layer == PROPS && !chest.is_empty && chest.solid == 1 && chest.cost == 2.5 && chest.visibility == 0.5);
    CHECK(chest.tags.count == 2 && chest.resources.items[0].value == 7 && chest.properties.count == 4);
    SAME(chest.tags.items[1], "wood");
    SAME(chest.resources.items[0].name, "gold");
    const TlProperty *properties = chest.properties.items;
    SAME(properties[0].name, "locked");
    CHECK(properties[0].kind == TL_PROPERTY_KIND_FLAG && properties[0].integer == 1);
    CHECK(properties[1].kind == TL_PROPERTY_KIND_INTEGER && properties[1].integer == 9007199254740993);
    CHECK(properties[2].kind == TL_PROPERTY_KIND_NUMBER && properties[2].number == 1.5 && !properties[2].text);
    CHECK(properties[3].kind == TL_PROPERTY_KIND_TEXT);
    SAME(properties[3].text, "Åsa");
}

static void choices_can_be_made_at_first_or_later(const TlPack *pack) {
    TlValue knob = {"sea_level", -0.25};
    TlOptions options = {.seed = "œuf", .preset = "wet", .theme = "autumn", .knobs = {&knob, 1}, .threads = 2};
    TlHandle first, later = new_world(pack), focus;
    OK(tl_world_new(pack->handle, &options, &first));
    OK(tl_focus_new(first, HOME, 0, &focus));
    settle(first, TL_EVENT_KIND_READY);
    CHECK(!are_alike(first, later));
    OK(tl_world_set_seed(later, "œuf"));
    OK(tl_world_set_preset(later, "wet"));
    OK(tl_world_set_knob(later, "sea_level", -0.25));
    OK(tl_world_set_theme(later, "autumn"));
    CHECK(are_alike(first, later));
    TlHandle worlds[] = {first, later};
    for (int at = 0; at < 2; at++) {
        TlWorldInfo info;
        OK(tl_world_info(worlds[at], &info));
        OK(tl_free(worlds[at]));
        SAME(info.seed, "œuf");
        SAME(info.preset, "wet");
        SAME(info.theme, "autumn");
        CHECK(info.knobs.items[0].value == -0.25 && info.generator == 1 && info.edition == 0);
        CHECK(worlds[at] == first ? info.is_settled && info.resident_chunks == 1 : info.resident_chunks == 0);
        OK(tl_free(info.handle));
    }
    OK(tl_focus_move(focus, HOME, 1));
    OK(tl_free(focus));
}

static void chunks_follow_a_focus(const TlPack *pack) {
    TlHandle world = new_world(pack), focus;
    TlTileStack stack;
    TlMap chunk;
    OK(tl_focus_new(world, HOME, 0, &focus));
    FAILS(ABSENT, "not ready", tl_world_tile(world, HOME, &stack));
    FAILS(ABSENT, "not ready", tl_world_chunk(world, HOME, &chunk));
    for (size_t count = 0, frames = 0; count == 0; frames++) {
        TlListChunkEvent events;
        OK(tl_world_update(world, &events));
        count = events.count;
        CHECK(frames < 100 && (count == 0 || events.items[0].kind == TL_EVENT_KIND_READY));
        OK(tl_free(events.handle));
    }
    CHECK(are_alike(world, world));
    OK(tl_world_chunk(world, HOME, &chunk));
    TlTileStack before = tile(world, HOME);

    OK(tl_focus_move(focus, (TlCell){-500, -1}, 0));
    CHECK(settle(world, TL_EVENT_KIND_DROPPED) == 1);
    CHECK(tile(world, (TlCell){-512, -32}).layer_count == 3);
    OK(tl_free(focus));
    settle(world, TL_EVENT_KIND_DROPPED);
    FAILS(ABSENT, "not ready", tl_world_tile(world, (TlCell){-500, -1}, &stack));

    // A chunk outlasts its world.
    OK(tl_free(world));
    OK(tl_map_tile(chunk.handle, HOME, &stack));
    CHECK(chunk.layers.items[GROUND].items[HOME.y * TL_CHUNK_SIDE + HOME.x] == before.tiles[GROUND]);
    SAME(stack.terrain, before.terrain);
    FAILS(ABSENT, "outside", tl_map_tile(chunk.handle, (TlCell){-1, 0}, &stack));
    OK(tl_free(chunk.handle));
}

static void a_focus_may_be_huge_and_at_the_edge(const TlPack *pack) {
    const TlCell corner = {1 << 30, -(1 << 30)};
    TlHandle world, focus;
    TlAtlas atlas;
    TlMap chunk;
    TlListDrawItem items;
    OK(tl_world_new(pack->handle, &(TlOptions){.inline_blocks = 8, .pool_chunks = 4}, &world));
    OK(tl_focus_new(world, corner, UINT32_MAX, &focus));
    settle(world, TL_EVENT_KIND_READY);
    OK(tl_world_chunk(world, corner, &chunk));
    OK(tl_atlas_new(world, &atlas));
    OK(tl_atlas_draw(atlas.handle, chunk.handle, &items));
    CHECK(chunk.region.x == corner.x && items.items[0].cell.y == corner.y);
    TlHandle handles[] = {world, focus, atlas.handle, chunk.handle, items.handle};
    for (int at = 0; at < 5; at++) OK(tl_free(handles[at]));
}

static void collision_covers_the_solid_cells(TlMap map) {
    TlListRegion rects;
    OK(tl_map_collision(map.handle, &rects));
    CHECK(rects.count > 0);
    for (int at = 0; at < CHUNK_CELLS; at++) {
        TlCell cell = {map.region.x + at % TL_CHUNK_SIDE, map.region.y + at / TL_CHUNK_SIDE};
        int covers = 0;
        for (const TlRegion *rect = rects.items; rect < rects.items + rects.count; rect++)
            covers += (uint32_t)(cell.x - rect->x) < rect->width && (uint32_t)(cell.y - rect->y) < rect->height;
        TlTileStack stack;
        OK(tl_map_tile(map.handle, cell, &stack));
        CHECK(covers == stack.is_solid);
    }
    OK(tl_free(rects.handle));
    OK(tl_free(map.handle));
}

static void a_set_tile_is_read_and_drawn(const TlPack *pack, TlHandle world) {
    TlTileStack before = tile(world, HOME);
    OK(tl_world_set(world, HOME, "chest"));
    TlTileStack stack = tile(world, HOME);
    CHECK(stack.tiles[PROPS] == tile_id(pack, "chest") && stack.is_solid && stack.cost == 2.5 &&
          stack.visibility == 0.5);
    SAME(stack.stamp, "glade");
    CHECK(settle(world, TL_EVENT_KIND_CHANGED) == 1);

    TlAtlas atlas;
    TlMap chunk, region;
    TlListDrawItem items;
    OK(tl_atlas_new(world, &atlas));
    OK(tl_world_chunk(world, HOME, &chunk));
    OK(tl_atlas_draw(atlas.handle, chunk.handle, &items));
    CHECK(atlas.step_x.x == atlas.cell_width && atlas.step_y.y == atlas.cell_height && items.count > CHUNK_CELLS);
    int chests = 0;
    for (const TlDrawItem *item = items.items; item < items.items + items.count; item++) {
        TlAtlasSprite sprite = atlas.sprites.items[item->sprite];
        if (strcmp(sprite.name, "props/chest") != 0) continue;
        chests++;
        CHECK(item->cell.x == HOME.x && item->cell.y == HOME.y && item->layer == PROPS && item->scale == 1);
        CHECK(item->x >= HOME.x * atlas.step_x.x && item->y < item->foot &&
              item->foot == (HOME.y + 1) * atlas.step_y.y);
        TlAtlasFrame frame;
        OK(tl_atlas_frame(atlas.handle, item->sprite, 1.5, &frame));
        CHECK(sprite.frames.count == 1 && memcmp(&frame, sprite.frames.items, sizeof frame) == 0);
        TlAtlasPage page = atlas.pages.items[frame.page];
        size_t middle = (frame.y + frame.height / 2) * page.width + frame.x + frame.width / 2;
        CHECK(page.rgba.count == 4 * page.width * page.height);
        CHECK(memcmp(page.rgba.items + 4 * middle, "\xff\x80\x00\xff", 4) == 0);
    }
    CHECK(chests == 1);
    OK(tl_free(items.handle));
    OK(tl_free(atlas.handle));
    collision_covers_the_solid_cells(chunk);
    OK(tl_world_generate(world, (TlRegion){-7, -9, TL_CHUNK_SIDE, TL_CHUNK_SIDE}, &region));
    collision_covers_the_solid_cells(region);

    OK(tl_world_unset(world, HOME));
    CHECK(tile(world, HOME).tiles[PROPS] == before.tiles[PROPS]);
    FAILS(ABSENT, "no tile is set", tl_world_unset(world, HOME));
}

static void pins_are_mended_refused_and_undone(TlHandle world) {
    OK(tl_world_pin(world, HOME, "water"));
    SAME(tile(world, HOME).terrain, "water");
    FAILS(MISFIT, "conflicts", tl_world_pin(world, HOME, "hut"));
    OK(tl_world_undo(world));
    SAME(tile(world, HOME).terrain, "land");
    OK(tl_world_redo(world));
    SAME(tile(world, HOME).terrain, "water");
    FAILS(ABSENT, "nothing to redo", tl_world_redo(world));
    OK(tl_world_unpin(world, HOME));
    FAILS(ABSENT, "no pin", tl_world_unpin(world, HOME));

    OK(tl_world_queue_pin(world, HOME, "water"));
    OK(tl_world_queue_pin(world, HOME, "hut"));
    SAME(tile(world, HOME).terrain, "land");
    settle(world, TL_EVENT_KIND_CHANGED);
    SAME(tile(world, HOME).terrain, "water");
    for (size_t expected = 2; expected-- > 0;) {
        TlListRefusal refused;
        OK(tl_world_take_refused_pins(world, &refused));
        CHECK(refused.count == expected);
        CHECK(!expected || (refused.items[0].cell.y == HOME.y && strstr(refused.items[0].message, "`hut`")));
        OK(tl_free(refused.handle));
    }
}

static void paint_is_grouped_and_saved(const TlPack *pack, TlHandle world) {
    const TlCell bay = {24, 24};
    TlText biome;
    double before, after;
    OK(tl_world_field(world, "elevation", bay, &before));
    OK(tl_world_group_edits(world, true));
    OK(tl_world_paint_biome(world, bay, 6, "ocean"));
    OK(tl_world_paint_field(world, bay, 12, "elevation", 0.25));
    OK(tl_world_group_edits(world, false));
    OK(tl_world_set(world, (TlCell){1, 1}, "chest"));
    CHECK(settle(world, TL_EVENT_KIND_CHANGED) > 0);
    OK(tl_world_field(world, "elevation", bay, &after));
    OK(tl_world_biome(world, bay, &biome));
    CHECK(after > before + 0.2);
    SAME(biome, "ocean");
    SAME(tile(world, bay).biome, "ocean");

    TlSave save;
    TlHandle loaded;
    OK(tl_world_save(world, &save));
    OK(tl_world_load(pack->handle, save.text, &(TlOptions){.inline_blocks = 8}, &loaded));
    OK(tl_free(save.handle));
    CHECK(are_alike(world, loaded));
    FAILS(ABSENT, "nothing to undo", tl_world_undo(loaded));
    OK(tl_free(loaded));

    OK(tl_world_undo(world));
    OK(tl_world_undo(world));
    OK(tl_world_field(world, "elevation", bay, &after));
    OK(tl_world_biome(world, bay, &biome));
    CHECK(after == before);
    SAME(biome, "forest");
}

static void places_are_found(const TlPack *pack) {
    TlHandle world = new_world(pack);
    TlListSite nearest, listed;
    OK(tl_world_nearest_sites(world, "village", HOME, 2, &nearest));
    CHECK(nearest.count == 2);
    TlSite site = nearest.items[1];
    TlRegion around = {site.cell.x - 16, site.cell.y - 16, 32, 32};
    OK(tl_world_sites(world, around, &listed));
    CHECK(listed.count == 1 && listed.items[0].radius > 0);
    SAME(listed.items[0].id, site.id);
    SAME(site.kind, "village");

    TlListWay roads, rivers;
    OK(tl_world_roads(world, around, &roads));
    CHECK(roads.count > 0 && roads.items[0].points.count > 1 && roads.items[0].sites.count == 2);
    CHECK(!strcmp(roads.items[0].sites.items[0], site.id) || !strcmp(roads.items[0].sites.items[1], site.id));
    OK(tl_world_rivers(world, (TlRegion){-256, -256, 512, 512}, &rivers));
    CHECK(rivers.count > 0 && strncmp(rivers.items[0].id, "river:", 6) == 0 && rivers.items[0].sites.count == 0);

    TlCell coast;
    TlText biome;
    double elevation;
    OK(tl_world_nearest_biome(world, "ocean", HOME, &coast));
    OK(tl_world_biome(world, coast, &biome));
    SAME(biome, "ocean");
    OK(tl_world_set_preset(world, "plain"));
    FAILS(ABSENT, "nowhere", tl_world_nearest_biome(world, "ocean", HOME, &coast));
    FAILS(ABSENT, "no biomes", tl_world_biome(world, coast, &biome));
    FAILS(ABSENT, "no fields", tl_world_field(world, "elevation", coast, &elevation));
    TlHandle handles[] = {world, nearest.handle, listed.handle, roads.handle, rivers.handle};
    for (int at = 0; at < 5; at++) OK(tl_free(handles[at]));
}

void use(const TlPack *pack) {
    a_pack_describes_itself(pack);
    choices_can_be_made_at_first_or_later(pack);
    chunks_follow_a_focus(pack);
    a_focus_may_be_huge_and_at_the_edge(pack);
    places_are_found(pack);

    TlHandle world = new_world(pack), focus;
    OK(tl_focus_new(world, HOME, 0, &focus));
    CHECK(settle(world, TL_EVENT_KIND_READY) == 1);
    a_set_tile_is_read_and_drawn(pack, world);
    pins_are_mended_refused_and_undone(world);
    paint_is_grouped_and_saved(pack, world);
    OK(tl_free(focus));
    OK(tl_free(world));
}
