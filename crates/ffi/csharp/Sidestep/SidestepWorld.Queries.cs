using System;
using static System.Runtime.InteropServices.MemoryMarshal;
using static Sidestep.Native;

namespace Sidestep
{
    // Questions that change nothing.
    public sealed partial class SidestepWorld
    {
        private Vec3[] arcPoints = new Vec3[256];
        private Vec3[] routePoints = new Vec3[64];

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
            ReadOnlySpan<Vec3> places, Span<Danger> dangers, float from = 0, float until = float.PositiveInfinity, Id agent = default, float radius = 0) =>
            Check(sidestep_danger_at(
                handle, agent.Bits, radius, GetReference(places), SameLength(places.Length, dangers.Length), from, until, ref Layout<Danger>.First(dangers)));

        /// <summary>The first danger to a body that sets off now along a path on the floor.</summary>
        public Danger DangerAlong(ReadOnlySpan<Vec3> path, float speed, Id agent = default, float radius = 0)
        {
            Danger danger = default;
            Check(sidestep_danger_along(handle, agent.Bits, radius, GetReference(path), (nuint)path.Length, speed, ref Layout<Danger>.Sized(ref danger)));
            return danger;
        }

        /// <summary>Forecasts a throw without adding it, and returns points to draw as lines.</summary>
        public ReadOnlySpan<Vec3> PredictArc(Id kind, in Observation launch, out Arc arc)
        {
            arc = default;
            Layout<Arc>.Sized(ref arc);
            nuint count;
            while (Grew(sidestep_predict_arc(handle, kind.Bits, launch, ref arc, ref arcPoints[0], (nuint)arcPoints.Length, out count), ref arcPoints, count)) { }
            return arcPoints.AsSpan(0, (int)count);
        }

        /// <summary>Plans one interception, and returns the corners of the hunter's route.</summary>
        public ReadOnlySpan<Vec3> PlanIntercept(Pursuit pursuit, out Intercept intercept)
        {
            intercept = default;
            Layout<Intercept>.Sized(ref intercept);
            Layout<Pursuit>.Sized(ref pursuit);
            nuint count;
            while (Grew(sidestep_plan_intercept(handle, pursuit, ref intercept, ref routePoints[0], (nuint)routePoints.Length, out count), ref routePoints, count)) { }
            return routePoints.AsSpan(0, (int)count);
        }
    }
}
