// Checks that end the program, and say where.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tileloom.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == TL_STATUS_OK)
// The call gives this status, and a message with these words.
#define FAILS(status, words, call) CHECK((call) == TL_STATUS_##status && strstr(tl_message(), words))
#define SAME(one, other) CHECK(strcmp(one, other) == 0)

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\nThe latest message was: %s\n", file, line, condition, tl_message());
        exit(1);
    }
}
