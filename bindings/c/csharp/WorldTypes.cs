// What a world takes and gives.

using System;
using System.Collections.Generic;
using static Tileloom.Interop;

namespace Tileloom
{
    /// <summary>How to make a world. What is 0 or null keeps its default, or what the world was saved with.</summary>
    public sealed class WorldOptions
    {
        /// <summary>A number or any text. The default is "1".</summary>
        public string Seed;
        public string Preset, Theme;
        public readonly Dictionary<string, double> Knobs = new Dictionary<string, double>();
        /// <summary>
        /// The default is the pack's. Any other compiles the pack again, and a saved world refuses it.
        /// </summary>
        public int Generator;
        /// <summary>Solves on this many threads of its own. By default all worlds share one for each core.</summary>
        public int Threads;
        /// <summary>In place of Threads: solves within Update, about this many chunks in each call.</summary>
        public int InlineBlocks;
        /// <summary>How many chunks can be resident at once. The default is about 4,096.</summary>
        public int PoolChunks;
        /// <summary>
        /// Loads a saved world even if its pack has changed. Its edits stay, but other tiles may differ.
        /// </summary>
        public bool AcceptChanges;

        internal RawOptions Pin(Pinned pinned)
        {
            var knobs = new List<RawValue>();
            foreach (var knob in Knobs)
                knobs.Add(new RawValue { Name = pinned.Address(Utf8(knob.Key)), Value = knob.Value });
            return new RawOptions
            {
                Seed = pinned.Address(Utf8(Seed)),
                Preset = pinned.Address(Utf8(Preset)),
                Theme = pinned.Address(Utf8(Theme)),
                Knobs = pinned.Items(knobs.ToArray()),
                Generator = Generator,
                Threads = Threads,
                InlineBlocks = (int)Unsigned(InlineBlocks, nameof(InlineBlocks)),
                PoolChunks = PoolChunks,
                AcceptChanges = (byte)(AcceptChanges ? 1 : 0),
            };
        }
    }

    /// <summary>A world's choices and state at one moment.</summary>
    public sealed class WorldInfo
    {
        public readonly string Seed, Preset, Theme;
        public readonly Dictionary<string, double> Knobs;
        /// <summary>Grows with every edit, undo and redo, so it tells whether there is anything to save.</summary>
        public readonly long Edition;
        public readonly int Generator, ResidentChunks;
        /// <summary>Whether all that its foci want is ready, and no pin is queued.</summary>
        public readonly bool IsSettled;

        internal WorldInfo(RawWorldInfo raw)
        {
            Seed = Text(raw.Seed);
            Preset = Text(raw.Preset);
            Theme = Text(raw.Theme);
            Knobs = Values(raw.Knobs);
            Edition = raw.Edition;
            Generator = raw.Generator;
            ResidentChunks = raw.ResidentChunks;
            IsSettled = raw.IsSettled != 0;
        }
    }

    /// <summary>Keeps the chunks around it resident, until it or its world is disposed of.</summary>
    public sealed class Focus : NativeObject
    {
        internal Focus(IntPtr id) : base(id) { }

        /// <summary>Moves and resizes it. Chunks ahead of its motion load first.</summary>
        public void Move(Cell centre, int radius) =>
            Check(Native.tl_focus_move(this, centre, Unsigned(radius, nameof(radius))));
    }

    /// <summary>A chunk is ready once, changes any number of times, is dropped, and may then start again.</summary>
    public enum EventKind { Ready, Changed, Dropped }

    /// <summary>What has become of a chunk.</summary>
    public struct ChunkEvent
    {
        public EventKind Kind;
        /// <summary>The chunk's top left cell.</summary>
        public Cell Origin;
    }

    /// <summary>A queued pin that did not fit.</summary>
    public sealed class Refusal
    {
        public readonly Cell Cell;
        /// <summary>Which pin it was, and why.</summary>
        public readonly string Message;

        internal Refusal(RawRefusal raw)
        {
            Cell = raw.Cell;
            Message = Text(raw.Message);
        }
    }
}
