// Flies east over a pack, reads and draws every chunk, and compares the process's memory late and early. It needs
// Linux. Its arguments are the pack, and the cells to fly.

#include <unistd.h>

#include "../tests/check.h"

enum { LEGS = 10, STEP_CELLS = 16, RADIUS_CELLS = 48 };

static double resident_mib(void) {
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static void read_chunk(TlHandle world, TlHandle atlas, TlCell origin) {
    TlMap chunk;
    TlListDrawItem items;
    TlListRegion rects;
    TlTileStack stack;
    OK(tl_world_tile(world, origin, &stack));
    OK(tl_world_chunk(world, origin, &chunk));
    OK(tl_atlas_draw(atlas, chunk.handle, &items));
    OK(tl_map_collision(chunk.handle, &rects));
    OK(tl_free(rects.handle));
    OK(tl_free(items.handle));
    OK(tl_free(chunk.handle));
}

int main(int count, char **arguments) {
    int leg_cells = (count > 2 ? atoi(arguments[2]) : 200000) / LEGS;
    TlPack pack;
    TlAtlas atlas;
    TlHandle world, focus;
    TlCell place = {0, 0};
    OK(tl_pack_open(count > 1 ? arguments[1] : "meadow", 0, &pack));
    OK(tl_world_new(pack.handle, NULL, &world));
    OK(tl_atlas_new(world, &atlas));
    OK(tl_focus_new(world, place, RADIUS_CELLS, &focus));
    double mib[LEGS];
    long chunks = 0;
    for (int leg = 0; leg < LEGS; leg++) {
        for (; place.x < (leg + 1) * leg_cells; place.x += STEP_CELLS) {
            TlListChunkEvent events;
            OK(tl_focus_move(focus, place, RADIUS_CELLS));
            OK(tl_world_settle(world, &events));
            for (size_t at = 0; at < events.count; at++) {
                if (events.items[at].kind != TL_EVENT_KIND_READY) continue;
                read_chunk(world, atlas.handle, events.items[at].origin);
                chunks++;
            }
            OK(tl_free(events.handle));
        }
        mib[leg] = resident_mib();
        printf("%7d cells %6ld chunks %6.1f MiB %zu handles\n", place.x, chunks, mib[leg], tl_handle_count());
    }
    printf("C: memory at the end is %.3f times that after a fifth of the flight\n", mib[LEGS - 1] / mib[LEGS / 5 - 1]);
}
