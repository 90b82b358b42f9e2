#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Sidestep
{
    /// <summary>
    /// Moves a ball through the game's level, and returns whether it filled in the hit. A radius of 0 casts a ray.
    /// It is asked on the thread that calls the world, and cannot call any world itself.
    /// </summary>
    public delegate bool Sweep(Vec3 start, Vec3 end, float radius, ref Hit hit);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal delegate uint NativeSweep(IntPtr user, ref Vec3 start, ref Vec3 end, float radius, ref Hit hit);

    // The one call back into C#. IL2CPP takes only a static, marked method, and no exception may leave it.
    public sealed partial class SidestepWorld
    {
        private static readonly NativeSweep SweepForNative = AskPhysics;

        [ThreadStatic]
        private static ExceptionDispatchInfo? thrownByPhysics;

        /// <summary>
        /// Makes a world with no ground yet, whose bounces and sight lines the game's physics answers. Add the navmesh
        /// as parts. What <paramref name="sweep"/> throws comes out of the call that asked it.
        /// </summary>
        public static SidestepWorld WithPhysics(WorldSettings settings, Sweep sweep)
        {
            var user = GCHandle.Alloc(sweep ?? throw new ArgumentNullException(nameof(sweep)));
            Status status = Native.sidestep_world_with_physics(
                Layout<WorldSettings>.Sized(ref settings), SweepForNative, GCHandle.ToIntPtr(user), out var made);
            if (status == Status.Ok)
            {
                made.Physics = user;
            }
            else
            {
                user.Free();
            }
            return new SidestepWorld(status, made);
        }

#if UNITY_5_3_OR_NEWER
        [AOT.MonoPInvokeCallback(typeof(NativeSweep))]
#endif
        private static uint AskPhysics(IntPtr user, ref Vec3 start, ref Vec3 end, float radius, ref Hit hit)
        {
            try
            {
                return thrownByPhysics == null && ((Sweep)GCHandle.FromIntPtr(user).Target)(start, end, radius, ref hit) ? 1u : 0;
            }
            catch (Exception thrown)
            {
                thrownByPhysics = ExceptionDispatchInfo.Capture(thrown);
                return 0;
            }
        }

        private static void ThrowWhatPhysicsThrew()
        {
            ExceptionDispatchInfo? thrown = thrownByPhysics;
            thrownByPhysics = null;
            thrown?.Throw();
        }
    }
}
