// Shares one world among threads, and frees it while they use it.

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "suite.h"

enum { THREADS = 3 };

static TlHandle shared;
static atomic_int edited;

static void *play(void *argument) {
    TlCell cell = {*(int *)argument, 0};
    char name[16];
    snprintf(name, sizeof name, "tile %d", cell.x);
    FAILS(UNKNOWN_NAME, name, tl_world_set(shared, cell, name));
    OK(tl_world_set(shared, cell, "chest"));
    edited++;
    while (edited < THREADS) sched_yield();
    // Each thread has a message of its own.
    CHECK(strstr(tl_message(), name) != NULL);
    edited++;

    TlListChunkEvent events;
    TlStatus status;
    while ((status = tl_world_update(shared, &events)) == TL_STATUS_OK) {
        OK(tl_free(events.handle));
        sched_yield();
    }
    CHECK(status == TL_STATUS_BAD_HANDLE);
    return NULL;
}

void share_among_threads(const TlPack *pack) {
    TlHandle focus;
    pthread_t threads[THREADS];
    int columns[THREADS];
    edited = 0;
    OK(tl_world_new(pack->handle, NULL, &shared));
    OK(tl_focus_new(shared, (TlCell){0, 0}, 0, &focus));
    for (int at = 0; at < THREADS; at++) {
        columns[at] = at;
        CHECK(pthread_create(&threads[at], NULL, play, &columns[at]) == 0);
    }
    while (edited < 2 * THREADS) sched_yield();

    TlListChunkEvent events;
    OK(tl_world_settle(shared, &events));
    OK(tl_free(events.handle));
    for (int at = 0; at < THREADS; at++) {
        TlTileStack stack;
        OK(tl_world_tile(shared, (TlCell){at, 0}, &stack));
        SAME(pack->tiles.items[stack.tiles[2]].name, "chest");
    }
    OK(tl_free(shared));
    for (int at = 0; at < THREADS; at++) CHECK(pthread_join(threads[at], NULL) == 0);
    OK(tl_free(focus));
}
