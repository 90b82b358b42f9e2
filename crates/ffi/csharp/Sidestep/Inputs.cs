// The constructors of structs whose fields are in Types.g.cs.
namespace Sidestep
{
    public partial struct WorldSettings
    {
        public WorldSettings(Coordinates coordinates) : this() => Coordinates = coordinates;
    }

    public readonly partial struct Observation
    {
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
}
