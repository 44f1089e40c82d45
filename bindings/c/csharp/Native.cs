// The functions and structs of tileloom.h, which tests/Layout.cs compares them with. Every struct is blittable, and
// nothing calls back, so ahead-of-time compilers such as IL2CPP need no help.

using System;
using System.Runtime.InteropServices;

namespace Tileloom
{
#pragma warning disable 649 // The library fills these fields.
    struct RawArray { public IntPtr Items, Count; }
    struct RawList { public IntPtr Handle; public RawArray Array; }
    struct RawValue { public IntPtr Name; public double Value; }
    struct RawKnob { public IntPtr Name; public double Least, Most, DefaultValue; }
    struct RawSave { public IntPtr Handle, Text; }
    struct RawMap { public IntPtr Handle; public Region Region; public RawArray Layers; }
    struct RawAtlasPage { public int Width, Height; public RawArray Rgba; }
    struct RawAtlasSprite { public IntPtr Name; public RawArray Frames; }
    struct RawSite { public IntPtr Id, Kind; public Cell Cell; public double Radius; }
    struct RawWay { public IntPtr Id; public RawArray Points, Sites; }
    struct RawRefusal { public Cell Cell; public IntPtr Message; }

    enum PropertyKind { Flag, Integer, Number, Text }

    struct RawProperty
    {
        public IntPtr Name;
        public PropertyKind Kind;
        public long Integer;
        public double Number;
        public IntPtr Text;
    }

    struct RawPack
    {
        public IntPtr Handle, Id, Version, License, Description, Topology;
        public int Generator;
        public RawArray Layers, Tiles, Presets, Themes, Biomes, Fields, Knobs, Warnings;
    }

    struct RawTileInfo
    {
        public IntPtr Name;
        public int Layer;
        public byte IsEmpty;
        public sbyte Solid;
        public double Cost, Visibility;
        public RawArray Tags, Resources, Properties;
    }

    struct RawOptions
    {
        public IntPtr Seed, Preset, Theme;
        public RawArray Knobs;
        public int Generator, Threads, InlineBlocks, PoolChunks;
        public byte AcceptChanges;
    }

    struct RawWorldInfo
    {
        public IntPtr Handle, Seed, Preset, Theme;
        public RawArray Knobs;
        public long Edition;
        public int Generator, ResidentChunks;
        public byte IsSettled;
    }

    // Sixteen ids of 16 bits, little-endian. An array in their place would need `unsafe`, or an allocation.
    struct PackedTiles { public ulong From0, From4, From8, From12; }

    struct RawTileStack
    {
        public IntPtr Terrain, Biome, Stamp;
        public double Cost, Visibility;
        public PackedTiles Tiles;
        public int LayerCount;
        public byte IsSolid;
    }

    struct RawAtlas
    {
        public IntPtr Handle;
        public RawArray Pages, Sprites;
        public Point StepX, StepY;
        public int CellWidth, CellHeight;
        public byte IsPixelArt;
    }
#pragma warning restore 649

    static class Native
    {
        public const int Abi = 1;
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "tileloom";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern int tl_abi();
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr tl_message();
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_free(IntPtr handle);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr tl_handle_count();
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_pack_open(byte[] nameOrPath, int generator, out RawPack pack);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_pack_from_bundle(RawArray bytes, int generator, out RawPack pack);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_new(Pack pack, ref RawOptions options, out IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_load(Pack pack, byte[] text, ref RawOptions options, out IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_open(byte[] path, ref RawOptions options, out IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_save(World world, out RawSave save);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_pack(World world, out RawPack pack);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_info(World world, out RawWorldInfo info);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_set_seed(World world, byte[] seed);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_set_preset(World world, byte[] preset);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_set_knob(World world, byte[] knob, double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_set_theme(World world, byte[] theme);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_tile(World world, Cell cell, out RawTileStack stack);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_chunk(World world, Cell cell, out RawMap map);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_generate(World world, Region region, out RawMap map);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_map_tile(Map map, Cell cell, out RawTileStack stack);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_map_collision(Map map, out RawList regions);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_focus_new(World world, Cell centre, uint radius, out IntPtr focus);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_focus_move(Focus focus, Cell centre, uint radius);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_update(World world, out RawList events);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_settle(World world, out RawList events);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_atlas_new(World world, out RawAtlas atlas);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_atlas_draw(Atlas atlas, Map chunk, out RawList items);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_atlas_frame(Atlas atlas, int sprite, double seconds, out AtlasFrame frame);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_biome(World world, Cell cell, out IntPtr biome);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_field(World world, byte[] field, Cell cell, out double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_sites(World world, Region region, out RawList sites);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_roads(World world, Region region, out RawList ways);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_rivers(World world, Region region, out RawList ways);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_nearest_sites(
            World world, byte[] kind, Cell from, uint count, out RawList sites);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_nearest_biome(World world, byte[] biome, Cell from, out Cell found);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_set(World world, Cell cell, byte[] tile);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_unset(World world, Cell cell);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_pin(World world, Cell cell, byte[] tile);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_queue_pin(World world, Cell cell, byte[] tile);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_take_refused_pins(World world, out RawList refusals);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_unpin(World world, Cell cell);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_paint_biome(World world, Cell centre, uint radius, byte[] biome);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_paint_field(
            World world, Cell centre, uint radius, byte[] field, double by);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_group_edits(World world, byte grouped);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_undo(World world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tl_world_redo(World world);
    }
}
