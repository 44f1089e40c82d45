// Opens packs, and describes their layers, tiles and choices.

using System;
using System.Collections.Generic;
using static Tileloom.Interop;

namespace Tileloom
{
    /// <summary>A compiled pack, which any number of worlds can share.</summary>
    public sealed class Pack : NativeObject
    {
        public readonly string Id, Version, License, Description;
        /// <summary>"square", "hex" or "triangle".</summary>
        public readonly string Topology;
        public readonly int Generator;
        /// <summary>From the bottom up.</summary>
        public readonly string[] Layers;
        /// <summary>A tile id is a position in this.</summary>
        public readonly TileInfo[] Tiles;
        /// <summary>The first is the default.</summary>
        public readonly string[] Presets, Themes;
        public readonly string[] Biomes, Fields, Warnings;
        public readonly Knob[] Knobs;

        internal Pack(RawPack raw) : base(raw.Handle)
        {
            Id = Text(raw.Id);
            Version = Text(raw.Version);
            License = Text(raw.License);
            Description = Text(raw.Description);
            Topology = Text(raw.Topology);
            Generator = raw.Generator;
            Layers = Texts(raw.Layers);
            Tiles = Each(raw.Tiles, (RawTileInfo tile) => new TileInfo(tile));
            Presets = Texts(raw.Presets);
            Themes = Texts(raw.Themes);
            Biomes = Texts(raw.Biomes);
            Fields = Texts(raw.Fields);
            Warnings = Texts(raw.Warnings);
            Knobs = Each(raw.Knobs, (RawKnob knob) => new Knob(knob));
        }

        /// <summary>
        /// Opens a built-in pack, or the folder, bundle or foreign file at a path. All but a bundle can take seconds.
        /// A generator of 0 means a bundle's own, or else the newest.
        /// </summary>
        public static Pack Open(string nameOrPath, int generator = 0)
        {
            CheckAbi();
            Check(Native.tl_pack_open(Utf8(nameOrPath), generator, out var raw));
            return new Pack(raw);
        }

        /// <summary>Opens the bytes of a .tileloom file.</summary>
        public static Pack FromBundle(byte[] bytes, int generator = 0)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            CheckAbi();
            using (var pinned = new Pinned())
            {
                Check(Native.tl_pack_from_bundle(pinned.Items(bytes), generator, out var raw));
                return new Pack(raw);
            }
        }
    }

    /// <summary>A tile, and what it means to a game. Where a value is null, the tiles beneath it decide.</summary>
    public sealed class TileInfo
    {
        public readonly string Name;
        /// <summary>A position among the pack's layers.</summary>
        public readonly int Layer;
        /// <summary>Whether it stands for nothing, as the first tile of a layer of props does.</summary>
        public readonly bool IsEmpty;
        public readonly bool? Solid;
        public readonly double? Cost, Visibility;
        public readonly string[] Tags;
        public readonly Dictionary<string, double> Resources;
        /// <summary>Each is a bool, a long, a double or a string.</summary>
        public readonly Dictionary<string, object> Properties = new Dictionary<string, object>();

        internal TileInfo(RawTileInfo raw)
        {
            Name = Text(raw.Name);
            Layer = raw.Layer;
            IsEmpty = raw.IsEmpty != 0;
            if (raw.Solid >= 0) Solid = raw.Solid == 1;
            if (raw.Cost >= 0) Cost = raw.Cost;
            if (raw.Visibility >= 0) Visibility = raw.Visibility;
            Tags = Texts(raw.Tags);
            Resources = Values(raw.Resources);
            foreach (var property in Copy<RawProperty>(raw.Properties)) Properties[Text(property.Name)] = Box(property);
        }

        static object Box(RawProperty property)
        {
            switch (property.Kind)
            {
                case PropertyKind.Flag: return property.Integer != 0;
                case PropertyKind.Integer: return property.Integer;
                case PropertyKind.Number: return property.Number;
                default: return Text(property.Text);
            }
        }
    }

    /// <summary>A number that shapes a world.</summary>
    public sealed class Knob
    {
        public readonly string Name;
        public readonly double Least, Most, DefaultValue;

        internal Knob(RawKnob raw)
        {
            Name = Text(raw.Name);
            Least = raw.Least;
            Most = raw.Most;
            DefaultValue = raw.DefaultValue;
        }
    }
}
