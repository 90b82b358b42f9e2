#nullable enable
using System;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.MemoryMarshal;
using static Sidestep.Native;

namespace Sidestep
{
    /// <summary>
    /// A level with its agents, players and threats. Each frame, Observe what has moved, call Update,
    /// and GetAdvice. Use it from one thread at a time. A span that it returns is its own buffer, and
    /// lasts until the same method is next called.
    /// </summary>
    public sealed partial class SidestepWorld : IDisposable
    {
        private const uint NoTeam = uint.MaxValue;

        private readonly WorldHandle handle;
        private byte[] saved = new byte[1];

        private SidestepWorld(Status status, WorldHandle handle)
        {
            Check(status);
            this.handle = handle;
        }

        /// <summary>The native library's version.</summary>
        public static string Version => Marshal.PtrToStringUTF8(sidestep_version());

        /// <summary>Bakes a world from a mesh, with three indices to a triangle.</summary>
        public static SidestepWorld FromTriangles(WorldSettings settings, Vectors vertices, ReadOnlySpan<int> indices) =>
            new SidestepWorld(
                sidestep_world_from_triangles(
                    Layout<WorldSettings>.Sized(ref settings), GetReference(vertices.Span), (nuint)vertices.Length,
                    GetReference(indices), (nuint)indices.Length, out var made),
                made);

        /// <summary>Bakes a world from tiles, row after row from the origin. Columns run along +X.</summary>
        public static SidestepWorld FromTiles(WorldSettings settings, ReadOnlySpan<TileKind> tiles, int columns, float tileSize) =>
            new SidestepWorld(
                sidestep_world_from_tiles(
                    Layout<WorldSettings>.Sized(ref settings), GetReference(Cast<TileKind, byte>(tiles)), (nuint)tiles.Length,
                    Unsigned(columns, nameof(columns)), tileSize, out var made),
                made);

        /// <summary>Makes a world from what <see cref="ToBaked"/> or <c>sidestep bake</c> wrote.</summary>
        public static SidestepWorld FromBaked(WorldSettings settings, ReadOnlySpan<byte> bytes) =>
            new SidestepWorld(
                sidestep_world_from_baked(Layout<WorldSettings>.Sized(ref settings), GetReference(bytes), (nuint)bytes.Length, out var made),
                made);

        /// <summary>Makes a world with no ground yet, for a level that is streamed in parts.</summary>
        public static SidestepWorld Empty(WorldSettings settings) =>
            new SidestepWorld(sidestep_world_empty(Layout<WorldSettings>.Sized(ref settings), out var made), made);

        /// <summary>A baked file that holds the level, its grid and its obstacles.</summary>
        public byte[] ToBaked()
        {
            var bytes = new byte[1];
            nuint count;
            while (Grew(sidestep_world_to_baked(handle, ref bytes[0], (nuint)bytes.Length, out count), ref bytes, count)) { }
            return bytes.AsSpan(0, (int)count).ToArray();
        }

        /// <summary>All that changes while the world runs. The level, profiles, threat kinds and budget are left out.</summary>
        public ReadOnlySpan<byte> Save()
        {
            nuint count;
            while (Grew(sidestep_save(handle, ref saved[0], (nuint)saved.Length, out count), ref saved, count)) { }
            return saved.AsSpan(0, (int)count);
        }

        /// <summary>Frees the world, and ends its recording.</summary>
        public void Dispose() => handle.Dispose();

        private static void Check(Status status)
        {
            ThrowWhatPhysicsThrew();
            if (status != Status.Ok)
            {
                throw new SidestepException(status, Marshal.PtrToStringUTF8(sidestep_last_error()));
            }
        }

        /// <summary>Whether a list did not fit, and must be asked for again.</summary>
        private static bool Grew<T>(Status status, ref T[] buffer, nuint count)
        {
            if (status != Status.More)
            {
                Check(status);
                return false;
            }
            buffer = new T[checked((int)(count + (count / 2)))];
            return true;
        }

        private static nuint Unsigned(int value, string name) =>
            value >= 0 ? (nuint)value : throw new ArgumentOutOfRangeException(name, value, "It must not be negative.");

        private static nuint SameLength(int first, int second) =>
            first == second ? (nuint)first : throw new ArgumentException($"The spans must have one length, not {first} and {second}.");
    }
}
