// Prints the lines of tests/frozen/built_in.txt for each pack that is named, and of stored.txt for each world file.

using System;
using System.Linq;
using System.Text;
using Tileloom;

static class Digests
{
    static readonly string[] Seeds = { "1", "18446744073709551615", "far away" };
    static readonly Cell[] Corners =
        { new Cell(-24, -24), new Cell(-999999990, 73010), new Cell(1073741770, -1073741800) };

    static string Digest(World world, Pack pack, Region region)
    {
        var text = new StringBuilder();
        using (var map = world.Generate(region))
        {
            var planes = pack.Layers.Select((_, layer) => map.Layer(layer)).ToArray();
            for (var at = 0; at < region.Width * region.Height; at++)
            {
                var stack = map.Tile(new Cell(region.X + at % region.Width, region.Y + at / region.Width)).Value;
                for (var layer = 0; layer < planes.Length; layer++)
                    text.Append($"{planes[layer][at]} {pack.Tiles[stack[layer]].Name},");
                text.Append(stack.Biome + ";");
            }
        }
        var bytes = Encoding.UTF8.GetBytes(text.ToString());
        var digest = bytes.Aggregate(0xcbf29ce484222325, (hash, next) => unchecked((hash ^ next) * 0x100000001b3));
        return digest.ToString("x16");
    }

    static void PrintBuiltIn(string name)
    {
        using (var pack = Pack.Open(name, generator: 1))
        using (var world = new World(pack))
        {
            foreach (var preset in pack.Presets)
            {
                world.SetPreset(preset);
                var digests = Seeds.Zip(Corners, (seed, corner) =>
                {
                    world.SetSeed(seed);
                    return Digest(world, pack, new Region(corner.X, corner.Y, 48, 48));
                });
                Console.WriteLine($"{name} {pack.Version} {preset} {string.Join(" ", digests)}");
            }
        }
    }

    static void PrintStored(string path)
    {
        using (var world = World.Open(path))
        using (var pack = world.OpenPack())
            Console.WriteLine($"{path} {Digest(world, pack, new Region(-30, -30, 61, 61))}");
    }

    static void Main(string[] arguments)
    {
        foreach (var argument in arguments)
        {
            if (argument.EndsWith(".world")) PrintStored(argument);
            else PrintBuiltIn(argument);
        }
    }
}
