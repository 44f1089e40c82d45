// Uses every member of the C# classes, with the pack `glen`.

using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using Tileloom;

static class Api
{
    const int Props = 2;
    static readonly Cell Home = new Cell(5, 6);

    static void Check(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"the check in line {line} failed");
    }

    static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T error) { return error; }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    static void Fails(Status status, string words, Action action, [CallerLineNumber] int line = 0)
    {
        var error = Thrown<TileloomException>(action);
        Check(error.Status == status && error.Message.Contains(words), line);
    }

    static void APackDescribesItself(Pack pack)
    {
        Check($"{pack.Id} {pack.Version} {pack.License} {pack.Topology}" == "glen 0.2.0 CC0-1.0 square");
        Check(pack.Generator == 1);
        Check(pack.Description == "Ein Tal für Tests 🌲" && pack.Layers[Props] == "props");
        Check(pack.Presets.Last() == "plain");
        Check(pack.Themes[1] == "autumn" && pack.Biomes[1] == "forest" && pack.Fields[0] == "elevation");
        var knob = pack.Knobs.Single();
        Check(knob.Name == "sea_level" && knob.Least == -0.5 && knob.Most == 0.5 && knob.DefaultValue == 0.125);
        var none = pack.Tiles.First(tile => tile.Name == "none");
        Check(none.IsEmpty && none.Solid == null && none.Cost == null && none.Visibility == null);
        var chest = pack.Tiles.Single(tile => tile.Name == "chest");
        Check(chest.Layer == Props && chest.Solid == true && chest.Cost == 2.5 && chest.Visibility == 0.5);
        Check(chest.Tags.SequenceEqual(new[] { "loot", "wood" }) && chest.Resources["gold"] == 7);
        Check(chest.Properties.Values.SequenceEqual(new object[] { true, 9007199254740993, 1.5, "Åsa" }));
    }

    static void ChoicesAreKept(Pack pack)
    {
        var options = new WorldOptions { Seed = "œuf 🥚", Preset = "wet", Theme = "autumn", Threads = 1 };
        options.Knobs["sea_level"] = -0.25;
        using (var world = new World(pack, options))
        {
            var info = world.Info();
            Check(info.Seed == "œuf 🥚" && info.Preset == "wet" && info.Theme == "autumn");
            Check(info.Knobs["sea_level"] == -0.25);
            world.SetKnob("sea_level", 0.5);
            world.SetTheme("day");
            world.SetPreset("plain");
            world.Settle();
            info = world.Info();
            Check(info.Knobs["sea_level"] == 0.5 && info.Theme == "day" && info.IsSettled && info.ResidentChunks == 0);
            Check(world.Biome(Home) == null && world.Field("elevation", Home) == null);
            Check(world.NearestBiome("ocean", Home) == null);
        }
    }

    static void ChunksAreStreamedAndDrawn(Pack pack, World world)
    {
        Check(world.Tile(Home) == null && world.Chunk(Home) == null);
        // A focus lasts though nothing here keeps it.
        OnAnotherStack(() => world.AddFocus(Home, 0));
        var events = Enumerable.Range(0, 100).SelectMany(frame => world.Update()).ToArray();
        Check(events.Single().Kind == EventKind.Ready && events[0].Origin.Equals(new Cell(0, 0)));
        using (var focus = world.AddFocus(Home, 0))
        {
            focus.Move(new Cell(-500, 40), 0);
            Check(world.Settle().Single().Origin.Equals(new Cell(-512, 32)));
        }
        Check(world.Settle().Single().Kind == EventKind.Dropped);

        world.Set(Home, "chest");
        var stack = world.Tile(Home).Value;
        Check(pack.Tiles[stack[Props]].Name == "chest" && stack.IsSolid && stack.Cost == 2.5);
        Check(stack.Visibility == 0.5);
        Check(stack.Terrain == "land" && stack.Biome == "forest" && stack.Stamp == "glade" && stack.LayerCount == 3);
        using (var chunk = world.Chunk(Home))
        using (var atlas = world.MakeAtlas())
        {
            Check(chunk.Layer(Props)[Home.Y * Cell.ChunkSide + Home.X] == stack[Props]);
            Check(chunk.Tile(new Cell(-1, 0)) == null);
            var solid = Enumerable.Range(0, 32 * 32).Count(at => chunk.Tile(new Cell(at % 32, at / 32)).Value.IsSolid);
            Check(chunk.Collision().Sum(rect => rect.Width * rect.Height) == solid);
            var item = atlas.Draw(chunk).Single(own => atlas.Sprites[own.Sprite].Name == "props/chest");
            Check(item.Cell.Equals(Home) && item.Layer == Props);
            Check(item.Foot == atlas.PixelOf(Home).Y + atlas.CellHeight);
            var frame = atlas.Frame(item.Sprite, 1.5);
            Check(frame.Equals(atlas.Sprites[item.Sprite].Frames.Single()));
            var page = atlas.Pages[frame.Page];
            var middle = (frame.Y + frame.Height / 2) * page.Width + frame.X + frame.Width / 2;
            Check(page.Rgba().Skip(4 * middle).Take(4).SequenceEqual(new byte[] { 255, 128, 0, 255 }));
        }
        Check(world.Unset(Home) && !world.Unset(Home));
    }

    static void EditsAreUndoneAndSaved(Pack pack, World world)
    {
        world.Pin(Home, "water");
        Fails(Status.Misfit, "conflicts", () => world.Pin(Home, "hut"));
        Check(world.Unpin(Home) && !world.Unpin(Home) && world.Undo());
        world.QueuePin(Home, "hut");
        world.Settle();
        var refusal = world.TakeRefusedPins().Single();
        Check(refusal.Cell.Equals(Home) && refusal.Message.Contains("`hut`") && world.TakeRefusedPins().Length == 0);

        var bay = new Cell(24, 24);
        var before = world.Field("elevation", bay);
        world.GroupEdits(true);
        world.PaintBiome(bay, 6, "ocean");
        world.PaintField(bay, 12, "elevation", 0.25);
        world.GroupEdits(false);
        Check(world.Undo() && world.Biome(bay) == "forest" && world.Redo() && !world.Redo());
        Check(world.Info().Edition > 0);
        using (var loaded = World.Load(pack, world.Save()))
        using (var map = loaded.Generate(new Region(Home.X, Home.Y, 1, 1)))
            Check(map.Tile(Home).Value.Terrain == "water" && loaded.Biome(bay) == "ocean"
                && loaded.Field("elevation", bay) > before + 0.2);
    }

    static void PlacesAreFound(World world)
    {
        var site = world.NearestSites("village", Home, 2)[1];
        var around = new Region(site.Cell.X - 16, site.Cell.Y - 16, 32, 32);
        Check(world.Sites(around).Single().Id == site.Id && site.Kind == "village" && site.Radius > 0);
        var road = world.Roads(around).First(own => own.Sites.Contains(site.Id));
        Check(road.Points.Any(point => Math.Abs(point.X - site.Cell.X) + Math.Abs(point.Y - site.Cell.Y) < 16));
        Check(world.Rivers(new Region(-256, -256, 512, 512))[0].Id.StartsWith("river:"));
        Check(world.Biome(world.NearestBiome("ocean", Home).Value) == "ocean");
    }

    static void MisuseThrows(Pack pack)
    {
        Fails(Status.BadPack, "nirgends ü", () => Pack.Open("nirgends ü"));
        Fails(Status.BadPack, "", () => Pack.FromBundle(new byte[0]));
        Fails(Status.BadSave, "damaged", () => World.Load(pack, "seed = "));
        Fails(Status.UnknownName, "moon", () => new World(pack, new WorldOptions { Preset = "moon" }));
        Fails(Status.OutOfRange, "threads", () => new World(pack, new WorldOptions { Threads = -1 }));
        Thrown<ArgumentNullException>(() => new World(null));
        var world = new World(pack);
        Fails(Status.NullPointer, "`tile`", () => world.Set(Home, null));
        Fails(Status.BadText, "zero", () => world.SetSeed("a\0b"));
        Fails(Status.BadText, "surrogate", () => world.SetSeed("\ud800"));
        Fails(Status.OutOfRange, "radius", () => world.AddFocus(Home, -1));
        Fails(Status.OutOfRange, "", () => world.Generate(new Region(0, 0, -1, 1)));
        var focus = world.AddFocus(Home, 0);
        var map = world.Generate(new Region(0, 0, 1, 1));
        var atlas = world.MakeAtlas();
        foreach (var own in new NativeObject[] { world, world, map, atlas }) own.Dispose();
        foreach (var use in new Action[] { () => world.Update(), () => focus.Move(Home, 1),
            () => map.Layer(0), () => atlas.Pages[0].Rgba() })
            Thrown<ObjectDisposedException>(use);
    }

    // Mono takes any word on a stack for a reference, so what should be collected is made on a stack that has gone.
    static void OnAnotherStack(Action action)
    {
        var thread = new Thread(() => action());
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void Main()
    {
        using (var pack = Pack.FromBundle(File.ReadAllBytes("tests/glen.tileloom")))
        using (var world = new World(pack, new WorldOptions { InlineBlocks = 8 }))
        {
            APackDescribesItself(pack);
            ChoicesAreKept(pack);
            PlacesAreFound(world);
            ChunksAreStreamedAndDrawn(pack, world);
            EditsAreUndoneAndSaved(pack, world);
            MisuseThrows(pack);
            // Only the pack, the world and its focus are left.
            Check(NativeObject.Count == 3);

            // The garbage collector frees what a game forgets.
            OnAnotherStack(() => { for (var at = 0; at < 100; at++) world.Chunk(Home); });
            Check(NativeObject.Count < 10);
        }
    }
}
