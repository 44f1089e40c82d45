// An endless world: streaming, places, edits and saves.

using System;
using System.Collections.Generic;
using static Tileloom.Interop;
using static Tileloom.Native;

namespace Tileloom
{
    /// <summary>
    /// An endless map. Any thread may use it, and calls take turns. tileloom.h has the limits of each.
    /// </summary>
    public sealed class World : NativeObject
    {
        // Held so that the garbage collector ends no focus which the game has not kept.
        readonly List<Focus> foci = new List<Focus>();

        delegate Status Maker(ref RawOptions options, out IntPtr id);

        World(IntPtr id) : base(id) { }

        /// <summary>Makes a world, and solves nothing yet.</summary>
        public World(Pack pack, WorldOptions options = null)
            : this(Make(options, (ref RawOptions raw, out IntPtr id) => tl_world_new(pack, ref raw, out id))) { }

        /// <summary>
        /// Makes a world from the text that <see cref="Save"/> gave. It reads no file that the text names.
        /// </summary>
        public static World Load(Pack pack, string text, WorldOptions options = null) =>
            new World(Make(options, (ref RawOptions raw, out IntPtr id) =>
                tl_world_load(pack, Utf8(text), ref raw, out id)));

        /// <summary>Opens a world file, with the pack, theme and height map that it names.</summary>
        public static World Open(string path, WorldOptions options = null) =>
            new World(Make(options, (ref RawOptions raw, out IntPtr id) => tl_world_open(Utf8(path), ref raw, out id)));

        static IntPtr Make(WorldOptions options, Maker make)
        {
            CheckAbi();
            using (var pinned = new Pinned())
            {
                var raw = options?.Pin(pinned) ?? default(RawOptions);
                Check(make(ref raw, out var id));
                return id;
            }
        }

        protected override void Dispose(bool disposing)
        {
            if (disposing) lock (foci) foci.ForEach(focus => focus.Dispose());
            base.Dispose(disposing);
        }

        /// <summary>Its choices and edits as text, with the pins that are still queued.</summary>
        public string Save()
        {
            Check(tl_world_save(this, out var save));
            return Take(save.Handle, save.Text, Text);
        }

        /// <summary>Its pack, as a new object to dispose of.</summary>
        public Pack OpenPack()
        {
            Check(tl_world_pack(this, out var pack));
            return new Pack(pack);
        }

        /// <summary>Loads the art of its present theme. That can take seconds, so do it once.</summary>
        public Atlas MakeAtlas()
        {
            Check(tl_atlas_new(this, out var atlas));
            return new Atlas(atlas);
        }

        /// <summary>Its present choices and state.</summary>
        public WorldInfo Info()
        {
            Check(tl_world_info(this, out var info));
            return Take(info.Handle, info, raw => new WorldInfo(raw));
        }

        /// <summary>Becomes the world of another seed, and keeps its edits. Every chunk is dropped.</summary>
        public void SetSeed(string seed) => Check(tl_world_set_seed(this, Utf8(seed)));

        /// <summary>Like <see cref="SetSeed"/>, for a preset.</summary>
        public void SetPreset(string preset) => Check(tl_world_set_preset(this, Utf8(preset)));

        /// <summary>Like <see cref="SetSeed"/>, for a knob.</summary>
        public void SetKnob(string knob, double value) => Check(tl_world_set_knob(this, Utf8(knob), value));

        /// <summary>Chooses the theme of the next <see cref="MakeAtlas"/>. No tile changes.</summary>
        public void SetTheme(string theme) => Check(tl_world_set_theme(this, Utf8(theme)));

        /// <summary>Keeps the chunks within a radius, in cells on both axes, resident.</summary>
        public Focus AddFocus(Cell centre, int radius)
        {
            Check(tl_focus_new(this, centre, Unsigned(radius, nameof(radius)), out var id));
            var focus = new Focus(id);
            lock (foci)
            {
                foci.RemoveAll(own => own.IsClosed);
                foci.Add(focus);
            }
            return focus;
        }

        /// <summary>
        /// Call it in every frame. It never waits, and gives the events since the last call, in order.
        /// </summary>
        public ChunkEvent[] Update()
        {
            Check(tl_world_update(this, out var events));
            return Take<ChunkEvent>(events);
        }

        /// <summary>Like <see cref="Update"/>, but waits until all that the foci want is ready.</summary>
        public ChunkEvent[] Settle()
        {
            Check(tl_world_settle(this, out var events));
            return Take<ChunkEvent>(events);
        }

        /// <summary>What stands in a cell, or null unless its chunk is ready.</summary>
        public TileStack? Tile(Cell cell) =>
            IsPresent(tl_world_tile(this, cell, out var stack)) ? new TileStack(stack) : (TileStack?)null;

        /// <summary>The chunk that holds a cell, or null unless that is ready.</summary>
        public Map Chunk(Cell cell) => IsPresent(tl_world_chunk(this, cell, out var map)) ? new Map(map) : null;

        /// <summary>The tiles of any region. It needs no focus, and waits for the solver.</summary>
        public Map Generate(Region region)
        {
            Check(tl_world_generate(this, region, out var map));
            return new Map(map);
        }

        /// <summary>The biome of any cell, or null in a world with none.</summary>
        public string Biome(Cell cell) => IsPresent(tl_world_biome(this, cell, out var biome)) ? Name(biome) : null;

        /// <summary>A field at any cell, from about -1 to 1, or null with the preset "plain".</summary>
        public double? Field(string field, Cell cell) =>
            IsPresent(tl_world_field(this, Utf8(field), cell, out var value)) ? value : (double?)null;

        /// <summary>The sites whose middles lie in a region.</summary>
        public Site[] Sites(Region region) => ToSites(tl_world_sites(this, region, out var list), list);

        /// <summary>The roads that pass through a region, or right beside it.</summary>
        public Way[] Roads(Region region) => ToWays(tl_world_roads(this, region, out var list), list);

        /// <summary>The rivers that pass through a region, or right beside it.</summary>
        public Way[] Rivers(Region region) => ToWays(tl_world_rivers(this, region, out var list), list);

        /// <summary>Up to a number of sites of a kind, the nearest first.</summary>
        public Site[] NearestSites(string kind, Cell from, int count) =>
            ToSites(tl_world_nearest_sites(this, Utf8(kind), from, Unsigned(count, nameof(count)), out var list), list);

        /// <summary>The nearest cell of a biome, or null if none is found.</summary>
        public Cell? NearestBiome(string biome, Cell from) =>
            IsPresent(tl_world_nearest_biome(this, Utf8(biome), from, out var cell)) ? cell : (Cell?)null;

        static Site[] ToSites(Status status, RawList list)
        {
            Check(status);
            return Take(list, (RawSite site) => new Site(site));
        }

        static Way[] ToWays(Status status, RawList list)
        {
            Check(status);
            return Take(list, (RawWay way) => new Way(way));
        }

        /// <summary>Replaces one tile at once and mends nothing. The tile is NAME or LAYER/NAME.</summary>
        public void Set(Cell cell, string tile) => Check(tl_world_set(this, cell, Utf8(tile)));

        /// <summary>Takes back the tiles that are set in a cell, and tells whether there were any.</summary>
        public bool Unset(Cell cell) => IsPresent(tl_world_unset(this, cell));

        /// <summary>Fixes a tile in a cell, and mends its surroundings at once. That may take milliseconds.</summary>
        public void Pin(Cell cell, string tile) => Check(tl_world_pin(this, cell, Utf8(tile)));

        /// <summary>Like <see cref="Pin"/>, but it holds up no frame, and shows in a later update.</summary>
        public void QueuePin(Cell cell, string tile) => Check(tl_world_queue_pin(this, cell, Utf8(tile)));

        /// <summary>The queued pins that have been refused since the last call.</summary>
        public Refusal[] TakeRefusedPins()
        {
            Check(tl_world_take_refused_pins(this, out var list));
            return Take(list, (RawRefusal refusal) => new Refusal(refusal));
        }

        /// <summary>Removes the pins of a cell, and tells whether there were any.</summary>
        public bool Unpin(Cell cell) => IsPresent(tl_world_unpin(this, cell));

        /// <summary>Paints a biome. Chunks follow over the next updates.</summary>
        public void PaintBiome(Cell centre, int radius, string biome) =>
            Check(tl_world_paint_biome(this, centre, Unsigned(radius, nameof(radius)), Utf8(biome)));

        /// <summary>Adds from -2 to 2 to a field, and less towards the rim.</summary>
        public void PaintField(Cell centre, int radius, string field, double by) =>
            Check(tl_world_paint_field(this, centre, Unsigned(radius, nameof(radius)), Utf8(field), by));

        /// <summary>With true, starts a group of edits that are undone as one. False ends it.</summary>
        public void GroupEdits(bool grouped) => Check(tl_world_group_edits(this, (byte)(grouped ? 1 : 0)));

        /// <summary>Takes back the latest edit or group, and tells whether there was one.</summary>
        public bool Undo() => IsPresent(tl_world_undo(this));

        /// <summary>Makes the latest edit that was undone again, and tells whether there was one.</summary>
        public bool Redo() => IsPresent(tl_world_redo(this));
    }
}
