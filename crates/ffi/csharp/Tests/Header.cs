using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Sidestep;

/// <summary>Compares the wrapper's enums, structs and imports with the header's.</summary>
internal static class Header
{
    /// <summary>These names would clash with Unity's or .NET's.</summary>
    private static readonly Dictionary<string, string> Renamed = new()
    {
        ["Action"] = "AgentAction",
        ["Event"] = "AgentEvent",
        ["Motion"] = "Observation",
        ["Position"] = "FoundPosition",
        ["Settings"] = "WorldSettings",
        ["Shape"] = "DebugShape",
        ["Tile"] = "TileKind",
        ["World"] = "WorldHandle",
    };

    public static void Compare(string header)
    {
        header = Regex.Replace(header, @"//.*|#.*", "");
        foreach (Match found in All(header, @"enum (Sidestep\w+)\s+: uint32_t\s+\{(.*?)\}"))
        {
            Type type = Find(found.Groups[1].Value);
            var ours = Enum.GetValues(type).Cast<Enum>().Select(value => $"{Plain(found.Groups[1].Value + value)}={value:D}");
            Same(type.Name, Parts(found.Groups[2].Value, ',').Select(Plain), ours);
        }
        foreach (Match found in All(header, @"typedef struct \{(.*?)\} (\w+);"))
        {
            Type type = Find(found.Groups[2].Value);
            var fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .OrderBy(field => (int)Marshal.OffsetOf(type, field.Name));
            Same(type.Name, Parts(found.Groups[1].Value, ';').Select(Declared), fields.Select(it => $"{Kind(it.FieldType)} {Plain(it.Name)}"));
        }
        foreach (Match found in All(header, @"(sidestep_\w+)\((.*?)\);"))
        {
            MethodInfo? import = Find("Native").GetMethod(found.Groups[1].Value);
            Program.Check(import != null, $"{found.Groups[1].Value} is imported");
            var theirs = Parts(found.Groups[2].Value, ',').Where(it => it != "void").Select(Declared);
            var ours = import!.GetParameters().Select(it => $"{Kind(it.ParameterType)} {Plain(it.Name)}");
            Same(import.Name, theirs, ours);
        }
    }

    private static MatchCollection All(string header, string pattern)
    {
        MatchCollection all = Regex.Matches(header, pattern, RegexOptions.Singleline);
        Program.Check(all.Count >= 10, $"the header has matches for {pattern}");
        return all;
    }

    private static IEnumerable<string> Parts(string list, char between) => list.Split(between).Select(it => it.Trim()).Where(it => it.Length > 0);

    private static string Plain(string name) => Regex.Replace(name, @"[_\s]", "").ToUpperInvariant();

    private static Type Find(string name)
    {
        name = Regex.Replace(name, "^Sidestep", "");
        return typeof(Id).Assembly.GetType("Sidestep." + Renamed.GetValueOrDefault(name, name), true);
    }

    /// <summary>A declaration in C, as its kind and its name.</summary>
    private static string Declared(string text)
    {
        GroupCollection parts = Regex.Match(text, @"(\w+) (\**)(\w+)$").Groups;
        string kind = parts[1].Value switch
        {
            "uint8_t" or "char" => "8 bits",
            "uint32_t" or "SidestepBool" => "32 bits",
            "double" => Kind(typeof(double)),
            "void" => "world",
            "SidestepSweep" => "NativeSweep",
            "uint64_t" => "64 bits",
            "size_t" => Kind(typeof(UIntPtr)),
            "float" => Kind(typeof(float)),
            "SidestepWorld" => "world",
            string name => Kind(Find(name)),
        };
        return $"{kind}{parts[2].Value} {Plain(parts[3].Value)}";
    }

    private static string Kind(Type type) => type switch
    {
        { IsByRef: true } => Kind(type.GetElementType()) + "*",
        { IsEnum: true } => Kind(Enum.GetUnderlyingType(type)),
        { Name: "Byte" } => "8 bits",
        { Name: "String" } => "8 bits*",
        { Name: "Int32" or "UInt32" } => "32 bits",
        { Name: "UInt64" or "Id" } => "64 bits",
        // The imports have a world and a `void *` alike.
        { Name: "WorldHandle" or "IntPtr" } => "world*",
        _ => type.Name,
    };

    private static void Same(string name, IEnumerable<string> theirs, IEnumerable<string> ours) =>
        Program.Check(theirs.SequenceEqual(ours), $"{name} has [{string.Join(", ", theirs)}], not [{string.Join(", ", ours)}]");
}
