#nullable enable
using System;
using System.Runtime.InteropServices;

// The analyzer does not know that LPUTF8Str is safe.
#pragma warning disable CA2101

namespace Sidestep
{
    /// <summary>The functions of sidestep.h. A reference pins its span for the call, and copies nothing.</summary>
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "sidestep_ffi";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr sidestep_last_error();

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr sidestep_version();

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_world_free(IntPtr world);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_world_from_triangles(in WorldSettings settings, in Vec3 vertices, nuint vertexCount, in int indices, nuint indexCount, out WorldHandle world);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_world_from_tiles(in WorldSettings settings, in TileKind tiles, nuint tileCount, nuint columns, float tileSize, out WorldHandle world);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_world_from_baked(in WorldSettings settings, in byte bytes, nuint byteCount, out WorldHandle world);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_world_to_baked(WorldHandle world, ref byte bytes, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_add_obstacle(WorldHandle world, in Vec3 vertices, nuint vertexCount, in int indices, nuint indexCount, out Id obstacle);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_remove_obstacle(WorldHandle world, ulong obstacle);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_load_profile(WorldHandle world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, [MarshalAs(UnmanagedType.LPUTF8Str)] string? text, out Id id);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_load_threat_kind(WorldHandle world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, [MarshalAs(UnmanagedType.LPUTF8Str)] string? text, out Id id);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_add_agents(WorldHandle world, ulong profile, uint team, in Observation motions, nuint count, ref Id ids);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_add_players(WorldHandle world, in Observation motions, nuint count, ref Id ids);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_add_threats(WorldHandle world, ulong kind, uint team, in Observation motions, nuint count, ref Id ids);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_add_areas(WorldHandle world, uint team, in Area areas, nuint count, ref Id ids);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_observe(WorldHandle world, in Id ids, in Observation motions, nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_remove(WorldHandle world, in Id ids, nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_update(WorldHandle world, float dt);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_budget(WorldHandle world, uint units);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_learning(WorldHandle world, uint learning);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_learned_kind(WorldHandle world, ulong threat, ref byte text, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_stats(WorldHandle world, ref Stats stats);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_save(WorldHandle world, ref byte bytes, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_restore(WorldHandle world, in byte bytes, nuint byteCount);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_restore_on_any_level(WorldHandle world, in byte bytes, nuint byteCount);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_advice(WorldHandle world, in Id agents, nuint count, ref Advice advice);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_events(WorldHandle world, ref AgentEvent events, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_explain(WorldHandle world, ulong agent, ulong threat, ref byte text, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_debug_shapes(WorldHandle world, ref DebugShape shapes, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_go_to(WorldHandle world, ulong agent, in Vec3 place);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_follow(WorldHandle world, ulong agent, in Vec3 path, nuint count, float speed);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_chase(WorldHandle world, ulong agent, ulong player);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_cancel_order(WorldHandle world, ulong agent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_decline(WorldHandle world, ulong agent);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_limit_speed(WorldHandle world, ulong agent, float limit);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_busy(WorldHandle world, ulong agent, float seconds);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_profile(WorldHandle world, ulong agent, ulong profile);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_fact(WorldHandle world, ulong agent, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, float value);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_noticed(WorldHandle world, ulong agent, ulong threat, uint noticed);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_player_seen(WorldHandle world, ulong agent, uint seen);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_set_player_goals(WorldHandle world, ulong player, in Vec3 goals, nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_danger_at(WorldHandle world, ulong agent, float radius, in Vec3 places, nuint count, float from, float until, ref Danger dangers);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_danger_along(WorldHandle world, ulong agent, float radius, in Vec3 path, nuint count, float speed, ref Danger danger);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_predict_arc(WorldHandle world, ulong kind, in Observation launch, ref Arc arc, ref Vec3 points, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_plan_intercept(WorldHandle world, in Pursuit pursuit, ref Intercept intercept, ref Vec3 route, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_record_start(WorldHandle world, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, nuint maxBytes);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_record_frame(WorldHandle world);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_record_name(WorldHandle world, ulong thing, [MarshalAs(UnmanagedType.LPUTF8Str)] string name);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_record_hurt(WorldHandle world, ulong agent, ulong threat, float damage);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status sidestep_record_stop(WorldHandle world);
    }

    internal sealed class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.sidestep_world_free(handle) == Status.Ok;
    }
}
