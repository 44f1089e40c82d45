// The tiles of a chunk, a region or one cell.

using System;
using static Tileloom.Interop;

namespace Tileloom
{
    /// <summary>The tiles of a chunk or a region at one moment. They never change.</summary>
    public sealed class Map : NativeObject
    {
        public readonly Region Region;
        readonly RawArray[] layers;

        internal Map(RawMap raw) : base(raw.Handle)
        {
            Region = raw.Region;
            layers = Copy<RawArray>(raw.Layers);
        }

        /// <summary>A copy of one layer's tile ids, row by row.</summary>
        public ushort[] Layer(int layer) => Copy<ushort>(layers[layer]);

        /// <summary>What stands in a cell, which is counted from the world's 0,0. It is null outside the map.</summary>
        public TileStack? Tile(Cell cell) =>
            IsPresent(Native.tl_map_tile(this, cell, out var raw)) ? new TileStack(raw) : (TileStack?)null;

        /// <summary>Rectangles that cover exactly its solid cells, without overlap.</summary>
        public Region[] Collision()
        {
            Check(Native.tl_map_collision(this, out var list));
            return Take<Region>(list);
        }
    }

    /// <summary>What stands in one cell.</summary>
    public struct TileStack
    {
        readonly RawTileStack raw;

        internal TileStack(RawTileStack raw) { this.raw = raw; }

        /// <summary>The topmost terrain at the cell's top left corner, or else the bottom tile.</summary>
        public string Terrain => Name(raw.Terrain);
        /// <summary>Null if the world has no biomes.</summary>
        public string Biome => Name(raw.Biome);
        /// <summary>What lies on the cell, such as a river or a village, or null.</summary>
        public string Stamp => Name(raw.Stamp);
        /// <summary>The time that it takes to cross, where open ground takes 1.</summary>
        public double Cost => raw.Cost;
        /// <summary>The share of sight that passes through.</summary>
        public double Visibility => raw.Visibility;
        public bool IsSolid => raw.IsSolid != 0;
        public int LayerCount => raw.LayerCount;

        /// <summary>The id of the tile in a layer.</summary>
        public ushort this[int layer]
        {
            get
            {
                if (layer < 0 || layer >= LayerCount) throw new ArgumentOutOfRangeException(nameof(layer));
                var tiles = raw.Tiles;
                var four = layer < 4 ? tiles.From0 : layer < 8 ? tiles.From4 : layer < 12 ? tiles.From8 : tiles.From12;
                return (ushort)(four >> (layer % 4 * 16) & 0xffff);
            }
        }
    }
}
