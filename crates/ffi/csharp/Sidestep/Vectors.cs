using System;
using static System.Runtime.InteropServices.MemoryMarshal;

namespace Sidestep
{
    /// <summary>An array or a span of Vec3 or Vector3, such as a mesh's vertices. Nothing is copied.</summary>
    public readonly ref struct Vectors
    {
        internal readonly ReadOnlySpan<Vec3> Span;

        private Vectors(ReadOnlySpan<Vec3> span) => Span = span;

        public int Length => Span.Length;

        public static implicit operator Vectors(ReadOnlySpan<Vec3> all) => new Vectors(all);

        public static implicit operator Vectors(Span<Vec3> all) => new Vectors(all);

        public static implicit operator Vectors(Vec3[] all) => new Vectors(all);

        public static implicit operator Vectors(ArraySegment<Vec3> all) => new Vectors(all);

        public static implicit operator Vectors(ReadOnlySpan<System.Numerics.Vector3> all) => Cast<System.Numerics.Vector3, Vec3>(all);

        public static implicit operator Vectors(Span<System.Numerics.Vector3> all) => Cast<System.Numerics.Vector3, Vec3>(all);

        public static implicit operator Vectors(System.Numerics.Vector3[] all) => all.AsSpan();

#if UNITY_5_3_OR_NEWER
        public static implicit operator Vectors(ReadOnlySpan<UnityEngine.Vector3> all) => Cast<UnityEngine.Vector3, Vec3>(all);

        public static implicit operator Vectors(Span<UnityEngine.Vector3> all) => Cast<UnityEngine.Vector3, Vec3>(all);

        public static implicit operator Vectors(UnityEngine.Vector3[] all) => all.AsSpan();
#endif
    }
}
