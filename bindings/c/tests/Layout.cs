// Prints C that compiles with tileloom.h only if the C# declarations agree with it.

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Tileloom;

static class Layout
{
    static string Snake(string name) => Regex.Replace(name, "(?<=.)([A-Z])", "_$1").ToLowerInvariant();

    static void Assert(string condition) => Console.WriteLine($"_Static_assert({condition}, \"\");");

    static int SizeOf(Type type) =>
        type.IsEnum ? 4 : type.IsValueType ? Marshal.SizeOf(type) : IntPtr.Size;

    static void CompareStruct(Type type)
    {
        // Arrays of all kinds have one layout, and so have lists.
        var name = type == typeof(RawArray) ? "TlArrayText" : type == typeof(RawList) ? "TlListSite"
            : "Tl" + type.Name.Replace("Raw", "");
        Assert($"sizeof({name}) == {SizeOf(type)}");
        foreach (var field in type.GetFields().Where(field => !field.IsStatic && field.Name != "Array"))
        {
            Assert($"offsetof({name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}");
            CompareValue($"(({name} *)0)->{Snake(field.Name)}", field.FieldType);
        }
    }

    static void CompareValue(string value, Type type)
    {
        var isFloat = type == typeof(float) || type == typeof(double);
        Assert($"sizeof({value}) == {SizeOf(type)}");
        Assert($"_Generic({value}, float: 1, double: 1, default: 0) == {(isFloat ? 1 : 0)}");
    }

    static void CompareFunction(string name, string[] declared)
    {
        var method = typeof(Native).GetMethod(name) ?? throw new Exception($"C# lacks {name}");
        var parameters = method.GetParameters();
        Assert($"{declared.Length} == {parameters.Length}");
        Console.WriteLine($"void compare_{name}({string.Join(",", declared.DefaultIfEmpty("void"))}) {{");
        foreach (var parameter in parameters)
        {
            var value = Regex.Match(declared[parameter.Position], @"\w+$").Value;
            var type = parameter.ParameterType;
            if (type.IsByRef) CompareValue("*" + value, type.GetElementType());
            else CompareValue(value, type);
        }
        Console.WriteLine("}");
    }

    static void Main(string[] arguments)
    {
        Console.WriteLine("#include \"tileloom.h\"");
        Assert($"TL_ABI == {Native.Abi} && TL_CHUNK_SIDE == {Cell.ChunkSide}");
        foreach (var type in Assembly.GetExecutingAssembly().GetTypes()
            .Where(type => type.Namespace == "Tileloom" && !type.IsNested))
        {
            if (type.IsEnum)
                foreach (var value in Enum.GetValues(type))
                    Assert($"{Snake($"Tl{type.Name}{value}").ToUpperInvariant()} == {(int)value}");
            else if (type.IsValueType && type != typeof(PackedTiles) && type != typeof(TileStack))
                CompareStruct(type);
        }
        var functions = Regex.Matches(File.ReadAllText(arguments[0]), @"\b(tl_\w+)\(([^)]*)\);");
        Assert($"{functions.Count} == {typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static).Length}");
        foreach (Match function in functions)
        {
            var parameters = function.Groups[2].Value.Split(',').Where(own => own != "void");
            CompareFunction(function.Groups[1].Value, parameters.ToArray());
        }
    }
}
