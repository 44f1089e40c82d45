// Prints the lines of tests/frozen/built_in.txt for each pack that is named, and of stored.txt for each world file.

#include <inttypes.h>

#include "check.h"

static uint64_t fnv1a(uint64_t hash, const char *text) {
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 0x100000001b3;
    return hash;
}

static void print_digest(TlHandle world, const TlPack *pack, TlRegion region) {
    TlMap map;
    OK(tl_world_generate(world, region, &map));
    uint64_t hash = 0xcbf29ce484222325;
    for (int32_t at = 0, width = region.width; at < width * (int32_t)region.height; at++) {
        TlTileStack stack;
        OK(tl_map_tile(map.handle, (TlCell){region.x + at % width, region.y + at / width}, &stack));
        for (size_t layer = 0; layer < map.layers.count; layer++) {
            uint16_t tile = map.layers.items[layer].items[at];
            CHECK(tile == stack.tiles[layer] && pack->tiles.items[tile].layer == layer);
            char id[8];
            snprintf(id, sizeof id, "%d ", tile);
            hash = fnv1a(fnv1a(fnv1a(hash, id), pack->tiles.items[tile].name), ",");
        }
        hash = fnv1a(fnv1a(hash, stack.biome ? stack.biome : ""), ";");
    }
    printf(" %016" PRIx64, hash);
    OK(tl_free(map.handle));
}

static void print_built_in(const char *name) {
    const char *seeds[] = {"1", "18446744073709551615", "far away"};
    const TlCell corners[] = {{-24, -24}, {-999999990, 73010}, {1073741770, -1073741800}};
    TlPack pack;
    OK(tl_pack_open(name, 1, &pack));
    for (size_t preset = 0; preset < pack.presets.count; preset++) {
        printf("%s %s %s", name, pack.version, pack.presets.items[preset]);
        for (int sample = 0; sample < 3; sample++) {
            TlHandle world;
            OK(tl_world_new(pack.handle, &(TlOptions){.seed = seeds[sample], .preset = pack.presets.items[preset]},
                            &world));
            print_digest(world, &pack, (TlRegion){corners[sample].x, corners[sample].y, 48, 48});
            OK(tl_free(world));
        }
        puts("");
    }
    OK(tl_free(pack.handle));
}

static void print_stored(const char *path) {
    TlHandle world;
    TlPack pack;
    OK(tl_world_open(path, NULL, &world));
    OK(tl_world_pack(world, &pack));
    fputs(path, stdout);
    print_digest(world, &pack, (TlRegion){-30, -30, 61, 61});
    puts("");
    OK(tl_free(pack.handle));
    OK(tl_free(world));
}

int main(int count, char **arguments) {
    for (int at = 1; at < count; at++) (strstr(arguments[at], ".world") ? print_stored : print_built_in)(arguments[at]);
    CHECK(tl_handle_count() == 0);
}
