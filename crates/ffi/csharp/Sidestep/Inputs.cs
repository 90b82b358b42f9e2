// Layout writes the sizes.
#pragma warning disable CS0649

namespace Sidestep
{
    /// <summary>How a world is set up. A field that is 0 takes its default.</summary>
    public struct WorldSettings
    {
        internal int Size;
        public Coordinates Coordinates;
        public float MetersPerUnit;
        public Vec3 Forward;
        public Winding Winding;
        public float CellSize, Height, Step, Slope, Radius;
        public ulong Seed;

        public WorldSettings(Coordinates coordinates) : this() => Coordinates = coordinates;
    }

    /// <summary>Where a thing is and how it moves. What is left out is estimated over a few frames.</summary>
    public readonly struct Observation
    {
        internal readonly int Size;
        internal readonly Given Given;
        public readonly Vec3 Position, Velocity;
        public readonly Quat Rotation;
        public readonly Vec3 Spin;
        public readonly float Fuse, Age;

        /// <param name="position">A body's feet, a projectile's center, or the middle of a vehicle's footprint.</param>
        /// <param name="velocity">In units a second.</param>
        /// <param name="rotation">Turns the game's forward axis to where the body faces.</param>
        /// <param name="spin">Angular velocity in world space, in radians a second.</param>
        /// <param name="fuse">Seconds left on a projectile's fuse.</param>
        /// <param name="age">How many seconds before the next update's moment all this was so.</param>
        public Observation(Vec3 position, Vec3? velocity = null, Quat? rotation = null, Vec3? spin = null, float? fuse = null, float age = 0)
        {
            Size = Layout<Observation>.Size;
            Given = (velocity.HasValue ? Given.Velocity : 0) | (rotation.HasValue ? Given.Rotation : 0)
                | (spin.HasValue ? Given.Spin : 0) | (fuse.HasValue ? Given.Fuse : 0);
            (Position, Velocity, Rotation) = (position, velocity ?? default, rotation ?? default);
            (Spin, Fuse, Age) = (spin ?? default, fuse ?? 0, age);
        }
    }

    /// <summary>A shape on the ground that hurts: once if its Duration is 0, or else each second.</summary>
    public struct Area
    {
        internal int Size;
        public AreaShape Shape;
        public Vec3 Position;
        public float Yaw, Length, Width, Angle, Height, Delay, Duration, Damage;
        private uint throughWalls;

        public bool ThroughWalls { readonly get => throughWalls != 0; set => throughWalls = value ? 1u : 0; }
    }

    /// <summary>A hunter, and the target that it wants to cut off.</summary>
    public struct Pursuit
    {
        internal int Size;
        public Vec3 Hunter;
        public float Radius, Speed;
        public Vec3 Target, TargetVelocity;
    }
}
