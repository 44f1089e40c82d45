// Runs the tests of the API three times. Under valgrind, the last round must leave no more memory than the second.

#include <valgrind/memcheck.h>

#include "suite.h"

// Threads that are still ending, and the queues of rayon's pool, hold up to about this much more or less.
enum { ROUNDS = 3, SLACK_BYTES = 32 << 10 };

static TlPack open_bundle(const char *path) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    TlPack pack;
    FAILS(BAD_PACK, "", tl_pack_from_bundle((TlArrayU8){bytes, count / 2}, 0, &pack));
    OK(tl_pack_from_bundle((TlArrayU8){bytes, count}, 0, &pack));
    memset(bytes, 0, count);
    return pack;
}

static unsigned long bytes_in_use(void) {
    unsigned long lost = 0, dubious = 0, reachable = 0, suppressed = 0;
    VALGRIND_DO_QUICK_LEAK_CHECK;
    VALGRIND_COUNT_LEAKS(lost, dubious, reachable, suppressed);
    return lost + dubious + reachable + suppressed;
}

int main(void) {
    CHECK(tl_abi() == TL_ABI);
    SAME(tl_message(), "");
    unsigned long left[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        TlPack pack;
        if (round == 0) OK(tl_pack_open("tests/glen", 1, &pack));
        else pack = open_bundle("tests/glen.tileloom");
        use(&pack);
        misuse(&pack);
        share_among_threads(&pack);
        OK(tl_free(pack.handle));
        CHECK(tl_handle_count() == 0);
        left[round] = bytes_in_use();
        if (RUNNING_ON_VALGRIND) printf("round %d leaves %lu bytes\n", round + 1, left[round]);
    }
    CHECK(left[ROUNDS - 1] <= left[1] + SLACK_BYTES);
}
