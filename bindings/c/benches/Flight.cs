// The flight of flight.c, in C#. The process's memory includes the garbage collector's heap.

using System;
using System.Diagnostics;
using Tileloom;

static class Flight
{
    const int Legs = 10, StepCells = 16, RadiusCells = 48;

    static void Main(string[] arguments)
    {
        var legCells = (arguments.Length > 1 ? int.Parse(arguments[1]) : 200000) / Legs;
        var place = new Cell(0, 0);
        var mib = new double[Legs];
        var chunks = 0;
        using (var pack = Pack.Open(arguments.Length > 0 ? arguments[0] : "meadow"))
        using (var world = new World(pack))
        using (var atlas = world.MakeAtlas())
        using (var focus = world.AddFocus(place, RadiusCells))
        {
            for (var leg = 0; leg < Legs; leg++)
            {
                for (; place.X < (leg + 1) * legCells; place.X += StepCells)
                {
                    focus.Move(place, RadiusCells);
                    foreach (var news in world.Settle())
                    {
                        if (news.Kind != EventKind.Ready) continue;
                        using (var chunk = world.Chunk(news.Origin))
                        {
                            world.Tile(news.Origin);
                            chunk.Layer(0);
                            chunk.Collision();
                            atlas.Draw(chunk);
                        }
                        chunks++;
                    }
                }
                mib[leg] = Process.GetCurrentProcess().WorkingSet64 / 1048576.0;
                Console.Write($"{place.X,7} cells {chunks,6} chunks {mib[leg],6:F1} MiB ");
                Console.WriteLine($"{NativeObject.Count} handles");
            }
        }
        var ratio = mib[Legs - 1] / mib[Legs / 5 - 1];
        Console.WriteLine($"C#: memory at the end is {ratio:F3} times that after a fifth of the flight");
    }
}
