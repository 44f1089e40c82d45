// The parts of the program that runs under valgrind. Each is given the pack `glen`, and frees all that it makes.

#include "check.h"

void use(const TlPack *pack);
void misuse(const TlPack *pack);
void share_among_threads(const TlPack *pack);

// It has no threads, so a frame's work is the same in every run.
static inline TlHandle new_world(const TlPack *pack) {
    TlHandle world;
    OK(tl_world_new(pack->handle, &(TlOptions){.inline_blocks = 8, .pool_chunks = 16}, &world));
    return world;
}
