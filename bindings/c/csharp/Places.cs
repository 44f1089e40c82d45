// Cells, regions and landmarks.

using System;

namespace Tileloom
{
    /// <summary>A cell, up to 2^30 from 0,0 on each axis. X grows right and Y grows down.</summary>
    public struct Cell : IEquatable<Cell>
    {
        /// <summary>Cells along each side of a chunk.</summary>
        public const int ChunkSide = 32;

        public int X, Y;

        public Cell(int x, int y) { X = x; Y = y; }

        public bool Equals(Cell other) => X == other.X && Y == other.Y;
        public override bool Equals(object other) => other is Cell && Equals((Cell)other);
        public override int GetHashCode() => unchecked(X * 92821 + Y);
        public override string ToString() => $"{X},{Y}";
    }

    /// <summary>A rectangle of cells, from its top left one.</summary>
    public struct Region
    {
        public int X, Y, Width, Height;

        public Region(int x, int y, int width, int height) { X = x; Y = y; Width = width; Height = height; }
    }

    /// <summary>A place or a step that need not be whole.</summary>
    public struct Point
    {
        public double X, Y;
    }

    /// <summary>A village, a ruin or the like.</summary>
    public sealed class Site
    {
        /// <summary>Such as "site:3,-2". It is the same in every run and from every region.</summary>
        public readonly string Id;
        public readonly string Kind;
        /// <summary>Its middle.</summary>
        public readonly Cell Cell;
        /// <summary>How far it reaches from there, in cells.</summary>
        public readonly double Radius;

        internal Site(RawSite raw)
        {
            Id = Interop.Text(raw.Id);
            Kind = Interop.Text(raw.Kind);
            Cell = raw.Cell;
            Radius = raw.Radius;
        }
    }

    /// <summary>A road or a river.</summary>
    public sealed class Way
    {
        /// <summary>It is the same in every run and from every region.</summary>
        public readonly string Id;
        /// <summary>Its middle line, in cells. A river's runs downstream.</summary>
        public readonly Point[] Points;
        /// <summary>The ids of the sites that it joins.</summary>
        public readonly string[] Sites;

        internal Way(RawWay raw)
        {
            Id = Interop.Text(raw.Id);
            Points = Interop.Copy<Point>(raw.Points);
            Sites = Interop.Texts(raw.Sites);
        }
    }
}
