using System;
using static System.Runtime.InteropServices.MemoryMarshal;
using static Sidestep.Native;

namespace Sidestep
{
    // Questions about danger, with defaults for most arguments.
    public sealed partial class SidestepWorld
    {
        /// <summary>
        /// The worst danger to a body that stands at a place between two times, in seconds from now. With an agent, the
        /// body is the agent's and only threats that it knows count. With none, all count and the body has the radius.
        /// </summary>
        public Danger DangerAt(Vec3 place, float from = 0, float until = float.PositiveInfinity, Id agent = default, float radius = 0)
        {
            Danger danger = default;
            Check(sidestep_danger_at(handle, agent.Bits, radius, place, 1, from, until, ref Layout<Danger>.Sized(ref danger)));
            return danger;
        }

        /// <summary>Fills <paramref name="dangers"/> for many places, in one native call.</summary>
        public void DangerAt(
            Vectors places, Span<Danger> dangers, float from = 0, float until = float.PositiveInfinity, Id agent = default, float radius = 0) =>
            Check(sidestep_danger_at(
                handle, agent.Bits, radius, GetReference(places.Span), SameLength(places.Length, dangers.Length), from, until, ref Layout<Danger>.First(dangers)));

        /// <summary>The first danger to a body that sets off now along a path on the floor.</summary>
        public Danger DangerAlong(Vectors path, float speed, Id agent = default, float radius = 0)
        {
            Danger danger = default;
            Check(sidestep_danger_along(handle, agent.Bits, radius, GetReference(path.Span), (nuint)path.Length, speed, ref Layout<Danger>.Sized(ref danger)));
            return danger;
        }
    }
}
