// Walk about an endless world in a terminal with 24-bit colour, fell trees and dig ponds.
//
//     walk [SAVE]    loads that file if it exists, and writes it on leaving

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "tileloom.h"

// A character shows two dots, one above the other. Each dot is the mean of some samples of the art.
enum { CELL_DOTS = 6, DOT_SAMPLES = 3, CELL_SAMPLES = CELL_DOTS * DOT_SAMPLES, MOST_COLUMNS = 320, MOST_ROWS = 100 };
enum { FOCUS_CELLS = 64, FRAME_MS = 30 };

typedef struct {
    float red, green, blue;
} Colour;

// An item of a chunk's list, in pixels from the player's cell.
typedef struct {
    TlDrawItem item;
    size_t order;
} Placed;

static TlPack pack;
static TlAtlas atlas;
static TlHandle world, focus;
static TlCell player, facing = {0, 1};
static double wood;
static char news[200] = "WASD walks, F fells, space digs, U undoes, Q quits";
static Colour samples[MOST_ROWS * 2 * DOT_SAMPLES][MOST_COLUMNS * DOT_SAMPLES];
static int columns, rows;
static struct termios cooked;
static bool is_raw;

static void restore_terminal(void) {
    if (!is_raw) return;
    is_raw = false;
    printf("\033[0m\033[?25h\033[?1049l");
    fflush(stdout);
    tcsetattr(0, TCSANOW, &cooked);
}

static void must(TlStatus status) {
    if (status == TL_STATUS_OK) return;
    restore_terminal();
    fprintf(stderr, "walk: %s\n", tl_message());
    exit(1);
}

static void tell(const char *words) { snprintf(news, sizeof news, "%s", words); }

static int by_depth(const void *one, const void *other) {
    const Placed *a = one, *b = other;
    if (a->item.pass != b->item.pass) return a->item.pass < b->item.pass ? -1 : 1;
    if (a->item.foot != b->item.foot) return a->item.foot < b->item.foot ? -1 : 1;
    if (a->item.cell.x != b->item.cell.x) return a->item.cell.x < b->item.cell.x ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// The top left dot of the player's cell.
static TlCell middle(void) { return (TlCell){(columns - CELL_DOTS) / 2, rows - CELL_DOTS / 2}; }

static void paint_item(TlDrawItem item) {
    TlAtlasFrame frame = atlas.sprites.items[item.sprite].frames.items[0];
    TlAtlasPage page = atlas.pages.items[frame.page];
    float zoom = (float)CELL_SAMPLES / atlas.cell_width, size = zoom * item.scale;
    float left = middle().x * DOT_SAMPLES + item.x * zoom, top = middle().y * DOT_SAMPLES + item.y * zoom;
    for (int y = fmaxf(0, ceilf(top - 0.5f)); y < rows * 2 * DOT_SAMPLES; y++) {
        uint32_t down = (y + 0.5f - top) / size;
        if (down >= frame.height) break;
        for (int x = fmaxf(0, ceilf(left - 0.5f)); x < columns * DOT_SAMPLES; x++) {
            uint32_t across = (x + 0.5f - left) / size;
            if (across >= frame.width) break;
            const uint8_t *rgba = page.rgba.items + 4 * ((frame.y + down) * page.width + frame.x + across);
            Colour *sample = &samples[y][x];
            float alpha = rgba[3] / 255.0f;
            sample->red += (rgba[0] * item.red - sample->red) * alpha;
            sample->green += (rgba[1] * item.green - sample->green) * alpha;
            sample->blue += (rgba[2] * item.blue - sample->blue) * alpha;
        }
    }
}

// A real game would keep each chunk's list until its next event.
static void paint_world(void) {
    Placed *placed = NULL;
    size_t count = 0;
    for (int at = 0; at < 9; at++) {
        TlCell cell = {player.x + (at % 3 - 1) * TL_CHUNK_SIDE, player.y + (at / 3 - 1) * TL_CHUNK_SIDE};
        TlMap chunk;
        TlListDrawItem items;
        if (tl_world_chunk(world, cell, &chunk) != TL_STATUS_OK) continue;
        must(tl_atlas_draw(atlas.handle, chunk.handle, &items));
        if (!(placed = realloc(placed, (count + items.count + 1) * sizeof *placed))) abort();
        float left = (chunk.region.x - player.x) * atlas.step_x.x, top = (chunk.region.y - player.y) * atlas.step_y.y;
        for (size_t own = 0; own < items.count; own++, count++) {
            TlDrawItem item = items.items[own];
            item.x += left;
            item.y += top;
            item.foot += top;
            placed[count] = (Placed){item, count};
        }
        tl_free(items.handle);
        tl_free(chunk.handle);
    }
    memset(samples, 0, sizeof samples);
    if (count > 0) qsort(placed, count, sizeof *placed, by_depth);
    for (size_t at = 0; at < count; at++) paint_item(placed[at].item);
    free(placed);
}

static Colour dot(int x, int y) {
    static const char *const FIGURE[] = {" hhhh ", " hffh ", "  ff  ", " cccc ", "fccccf", " cccc ", " h  h "};
    int across = x - middle().x, down = y - middle().y + 1;
    if (across >= 0 && across < 6 && down >= 0 && down < 7) {
        if (FIGURE[down][across] == 'h') return (Colour){50, 32, 28};
        if (FIGURE[down][across] == 'f') return (Colour){255, 214, 170};
        if (FIGURE[down][across] == 'c') return (Colour){220, 30, 50};
    }
    // A white mark shows the cell that the player faces.
    across -= facing.x * CELL_DOTS;
    down -= facing.y * CELL_DOTS + 1;
    if (across / 2 == 1 && down / 2 == 1) return (Colour){255, 255, 255};
    Colour mean = {0, 0, 0};
    for (int at = 0, count = DOT_SAMPLES * DOT_SAMPLES; at < count; at++) {
        Colour sample = samples[y * DOT_SAMPLES + at / DOT_SAMPLES][x * DOT_SAMPLES + at % DOT_SAMPLES];
        mean.red += fminf(sample.red, 255) / count;
        mean.green += fminf(sample.green, 255) / count;
        mean.blue += fminf(sample.blue, 255) / count;
    }
    return mean;
}

static void print_state(int width) {
    TlTileStack stack;
    TlText biome = tl_world_tile(world, player, &stack) == TL_STATUS_OK && stack.biome ? stack.biome : "";
    char line[400];
    snprintf(line, sizeof line, "%d,%d %s | wood %g | %s", player.x, player.y, biome, wood, news);
    printf("%.*s", width, line);
}

static void show(void) {
    paint_world();
    for (int row = 0; row < rows; row++) {
        printf("\033[%dH", row + 1);
        for (int x = 0; x < columns; x++) {
            Colour upper = dot(x, 2 * row), lower = dot(x, 2 * row + 1);
            printf("\033[38;2;%d;%d;%d;48;2;%d;%d;%dm▀", (int)upper.red, (int)upper.green, (int)upper.blue,
                   (int)lower.red, (int)lower.green, (int)lower.blue);
        }
    }
    printf("\033[0m\033[%dH\033[J", rows + 1);
    print_state(columns - 1);
    fflush(stdout);
}

static TlCell ahead(void) { return (TlCell){player.x + facing.x, player.y + facing.y}; }

static void walk(int x, int y) {
    facing = (TlCell){x, y};
    TlTileStack here, there;
    bool is_ready =
        tl_world_tile(world, player, &here) == TL_STATUS_OK && tl_world_tile(world, ahead(), &there) == TL_STATUS_OK;
    // A player whom a pond has caught may wade out.
    if (is_ready && (!there.is_solid || here.is_solid)) player = ahead();
    must(tl_focus_move(focus, player, FOCUS_CELLS));
}

static void fell(void) {
    TlTileStack stack;
    tell("There is no tree ahead.");
    if (tl_world_tile(world, ahead(), &stack) != TL_STATUS_OK) return;
    for (uint32_t layer = 0; layer < stack.layer_count; layer++) {
        TlArrayValue resources = pack.tiles.items[stack.tiles[layer]].resources;
        for (size_t at = 0; at < resources.count; at++) {
            if (strcmp(pack.layers.items[layer], "trees") || strcmp(resources.items[at].name, "wood")) continue;
            must(tl_world_set(world, ahead(), "trees/none"));
            wood += resources.items[at].value;
            tell("Timber!");
        }
    }
}

// Returns false to quit.
static bool press(char key) {
    switch (key) {
    case 'w': walk(0, -1); break;
    case 'a': walk(-1, 0); break;
    case 's': walk(0, 1); break;
    case 'd': walk(1, 0); break;
    case 'f': fell(); break;
    case ' ':
        // The cell between is left for the shore.
        must(tl_world_queue_pin(world, (TlCell){player.x + 2 * facing.x, player.y + 2 * facing.y}, "relief/water"));
        tell("You dig, and water wells up.");
        break;
    case 'u': tell(tl_world_undo(world) == TL_STATUS_OK ? "Undone." : tl_message()); break;
    }
    return key != 'q' && key != '\003';
}

// Returns whether anything has changed.
static bool update(bool waits) {
    TlListChunkEvent events;
    TlListRefusal refused;
    must((waits ? tl_world_settle : tl_world_update)(world, &events));
    must(tl_world_take_refused_pins(world, &refused));
    if (refused.count > 0) tell(refused.items[0].message);
    tl_free(events.handle);
    tl_free(refused.handle);
    return events.count + refused.count > 0;
}

static void play(void) {
    struct termios raw = cooked;
    raw.c_lflag &= ~(ICANON | ECHO | ISIG);
    is_raw = tcsetattr(0, TCSANOW, &raw) == 0;
    printf("\033[?1049h\033[?25l");
    for (bool goes_on = true, is_stale = true; goes_on;) {
        struct winsize size;
        if (ioctl(1, TIOCGWINSZ, &size) != 0 || size.ws_row < 2) size = (struct winsize){.ws_row = 24, .ws_col = 80};
        int new_columns = fmin(size.ws_col, MOST_COLUMNS), new_rows = fmin(size.ws_row - 1, MOST_ROWS);
        is_stale |= update(false) || new_columns != columns || new_rows != rows;
        columns = new_columns;
        rows = new_rows;
        if (is_stale) show();
        is_stale = poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, FRAME_MS) > 0;
        if (!is_stale) continue;
        char keys[16];
        ssize_t count = read(0, keys, sizeof keys);
        goes_on = count > 0;
        for (ssize_t at = 0; at < count && goes_on; at++) goes_on = press(keys[at]);
    }
    restore_terminal();
}

static void open_world(const char *path) {
    must(tl_pack_open("overworld@2", 0, &pack));
    FILE *file = path ? fopen(path, "r") : NULL;
    char *text = NULL;
    if (file && getdelim(&text, &(size_t){0}, '\0', file) > 0) must(tl_world_load(pack.handle, text, NULL, &world));
    else must(tl_world_new(pack.handle, NULL, &world));
    free(text);
    if (file) fclose(file);
}

static void save_world(const char *path) {
    TlSave save;
    must(tl_world_save(world, &save));
    FILE *file = fopen(path, "w");
    if (!file || fputs(save.text, file) < 0 || fclose(file) != 0) {
        perror(path);
        exit(1);
    }
    tl_free(save.handle);
}

int main(int count, char **arguments) {
    const char *path = count > 1 ? arguments[1] : NULL;
    open_world(path);
    must(tl_focus_new(world, player, FOCUS_CELLS, &focus));
    if (isatty(1) && tcgetattr(0, &cooked) == 0) {
        must(tl_atlas_new(world, &atlas));
        play();
    } else {
        // Keys from a pipe each wait for the world, so they give the same walk in every run.
        update(true);
        for (int key; (key = getchar()) != EOF && press(key);) update(true);
    }
    print_state(400);
    puts("");
    if (path) save_world(path);
}
