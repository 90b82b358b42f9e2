#nullable enable
using System;

namespace Sidestep
{
    /// <summary>Names something in the world that gave it. The default names nothing.</summary>
    public readonly struct Id : IEquatable<Id>
    {
        public readonly ulong Bits;

        public Id(ulong bits) => Bits = bits;

        public bool IsNone => Bits == 0;

        public static bool operator ==(Id a, Id b) => a.Bits == b.Bits;

        public static bool operator !=(Id a, Id b) => a.Bits != b.Bits;

        public bool Equals(Id other) => this == other;

        public override bool Equals(object? obj) => obj is Id other && this == other;

        public override int GetHashCode() => Bits.GetHashCode();

        public override string ToString() => $"0x{Bits:x}";
    }

    /// <summary>A vector in the game's axes and unit. It converts to and from Vector3.</summary>
    public readonly struct Vec3
    {
        public readonly float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(System.Numerics.Vector3 v) => new Vec3(v.X, v.Y, v.Z);

        public static implicit operator System.Numerics.Vector3(Vec3 v) => new System.Numerics.Vector3(v.X, v.Y, v.Z);

#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(UnityEngine.Vector3 v) => new Vec3(v.x, v.y, v.z);

        public static implicit operator UnityEngine.Vector3(Vec3 v) => new UnityEngine.Vector3(v.X, v.Y, v.Z);
#endif

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>A rotation in the game's axes. It converts from Quaternion.</summary>
    public readonly struct Quat
    {
        public readonly float X, Y, Z, W;

        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static implicit operator Quat(System.Numerics.Quaternion q) => new Quat(q.X, q.Y, q.Z, q.W);

#if UNITY_5_3_OR_NEWER
        public static implicit operator Quat(UnityEngine.Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
#endif
    }

    /// <summary>A call was refused. In a batch, the good entries still took effect.</summary>
    public sealed class SidestepException : Exception
    {
        internal SidestepException(Status status, string? message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
