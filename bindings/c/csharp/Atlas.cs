// A pack's pictures, and what each chunk shows.

using static Tileloom.Interop;

namespace Tileloom
{
    /// <summary>The pictures of a pack in one theme. It serves every world of that pack.</summary>
    public sealed class Atlas : NativeObject
    {
        public readonly AtlasPage[] Pages;
        public readonly AtlasSprite[] Sprites;
        /// <summary>The size of a cell's box, in pixels.</summary>
        public readonly int CellWidth, CellHeight;
        /// <summary>Whether its pixels should stay sharp as they grow.</summary>
        public readonly bool IsPixelArt;
        readonly Point stepX, stepY;

        internal Atlas(RawAtlas raw) : base(raw.Handle)
        {
            Pages = Each(raw.Pages, (RawAtlasPage page) => new AtlasPage(this, page));
            Sprites = Each(raw.Sprites, (RawAtlasSprite sprite) => new AtlasSprite(sprite));
            CellWidth = raw.CellWidth;
            CellHeight = raw.CellHeight;
            IsPixelArt = raw.IsPixelArt != 0;
            stepX = raw.StepX;
            stepY = raw.StepY;
        }

        /// <summary>The top left of a cell's box, in pixels from that of the cell at 0,0.</summary>
        public Point PixelOf(Cell cell) =>
            new Point { X = cell.X * stepX.X + cell.Y * stepY.X, Y = cell.X * stepX.Y + cell.Y * stepY.Y };

        /// <summary>What a map from <see cref="World.Chunk"/> shows, in drawing order.</summary>
        public DrawItem[] Draw(Map chunk)
        {
            Check(Native.tl_atlas_draw(this, chunk, out var list));
            return Take<DrawItem>(list);
        }

        /// <summary>The frame that a sprite shows at a time.</summary>
        public AtlasFrame Frame(int sprite, double seconds)
        {
            Check(Native.tl_atlas_frame(this, sprite, seconds, out var frame));
            return frame;
        }
    }

    /// <summary>One image of an atlas.</summary>
    public sealed class AtlasPage
    {
        public readonly int Width, Height;
        readonly Atlas atlas;
        readonly RawArray rgba;

        internal AtlasPage(Atlas atlas, RawAtlasPage raw)
        {
            this.atlas = atlas;
            Width = raw.Width;
            Height = raw.Height;
            rgba = raw.Rgba;
        }

        /// <summary>
        /// A copy of its pixels: four bytes each, row by row from the top, in sRGB with straight alpha.
        /// </summary>
        public byte[] Rgba() => atlas.Copy<byte>(rgba);
    }

    /// <summary>One variant of a tile.</summary>
    public sealed class AtlasSprite
    {
        /// <summary>Its tile, as LAYER/TILE.</summary>
        public readonly string Name;
        /// <summary>They are of one size, and show in turn for ever. There is at least one.</summary>
        public readonly AtlasFrame[] Frames;

        internal AtlasSprite(RawAtlasSprite raw)
        {
            Name = Text(raw.Name);
            Frames = Copy<AtlasFrame>(raw.Frames);
        }
    }

    /// <summary>One picture of a sprite: a rectangle of a page, in pixels from its top left.</summary>
    public struct AtlasFrame
    {
        public int Page, X, Y, Width, Height;
        /// <summary>How long it shows. It is 0 in a sprite that never changes.</summary>
        public int Ms;
    }

    /// <summary>
    /// One sprite to draw. To join the lists of several chunks, or to put a player among the trees, sort stably by
    /// Pass, then by Foot, and then from left to right.
    /// </summary>
    public struct DrawItem
    {
        /// <summary>A position among the atlas's sprites.</summary>
        public int Sprite;
        /// <summary>The top left of its picture, in pixels from the box of its chunk's top left cell.</summary>
        public float X, Y;
        /// <summary>Factors on its size, and on its colour. They may be above 1.</summary>
        public float Scale, Red, Green, Blue;
        /// <summary>0 for the ground, in which no cell hides another. All that stands upright comes later.</summary>
        public int Pass;
        /// <summary>The bottom of its cell's box, in the pixels of Y.</summary>
        public float Foot;
        public Cell Cell;
        public int Layer;
    }
}
