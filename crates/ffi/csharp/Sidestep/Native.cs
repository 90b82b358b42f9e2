using System;
using System.Runtime.InteropServices;

namespace Sidestep
{
    /// <summary>The functions of sidestep.h. A reference pins its span for the call, and copies nothing.</summary>
    internal static partial class Native
    {
        // These players link the library statically. Define SIDESTEP_STATIC for any other that does.
#if !UNITY_EDITOR && (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL || UNITY_SWITCH || SIDESTEP_STATIC)
        private const string Library = "__Internal";
#else
        private const string Library = "sidestep_ffi";
#endif
    }

    /// <summary>Frees its world when it is disposed or collected.</summary>
    internal sealed class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, true) { }

        /// <summary>The game's physics, which the world calls until it is freed.</summary>
        public GCHandle Physics { get; set; }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            bool freed = Native.sidestep_world_free(handle) == Status.Ok;
            if (Physics.IsAllocated)
            {
                Physics.Free();
            }
            return freed;
        }
    }
}
