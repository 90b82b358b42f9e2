using System;
using System.Numerics;
using Sidestep;

/// <summary>A game in Unity's axes, in which three agents dodge a grenade, flee a truck and cut off a player.</summary>
internal sealed class Street : IDisposable
{
    public const int Dodger = 0, Walker = 1, Hunter = 2, Player = 3, Truck = 4;
    private const float Dt = 1f / 60;

    private readonly Vector3[] velocities = { default, default, default, new(5, 0, 0), new(10, 0, 0) };
    private readonly Observation[] bodies = new Observation[5];

    public Street()
    {
        Vec3[] corners = { new(0, 0, 0), new(0, 0, 30), new(50, 0, 30), new(50, 0, 0) };
        int[] indices = { 0, 1, 2, 0, 2, 3 };
        World = SidestepWorld.FromTriangles(new WorldSettings(Coordinates.Unity), corners, indices);
        Look();
        World.AddAgents(World.LoadProfile("reference"), bodies.AsSpan(0, 3), Ids.AsSpan(0, 3));
        Ids[Player] = World.AddPlayer(bodies[Player]);
        World.AddThreats(World.LoadThreatKind("truck"), bodies.AsSpan(Truck), Ids.AsSpan(Truck));
        Frag = World.LoadThreatKind("frag");
        Grenade = World.AddThreat(Frag, new Observation(Landed));
        World.Chase(Ids[Hunter], Ids[Player]);
    }

    public static Vector3 Landed => new(8, 0.05f, 20);
    public SidestepWorld World { get; }
    public Id Frag { get; }
    public Id Grenade { get; }
    public Id[] Ids { get; } = new Id[5];
    public Vector3[] Places { get; } = { new(9, 0, 21), new(25, 0, 5.3f), new(40, 0, 20), new(28, 0, 27), new(5, 0, 5) };
    public Advice[] Advice { get; } = new Advice[3];
    public int Catches { get; private set; }

    public void Step()
    {
        Look();
        World.Observe(Ids, bodies);
        World.Update(Dt);
        World.GetAdvice(Ids.AsSpan(0, 3), Advice);
        foreach (AgentEvent happened in World.GetEvents())
        {
            Catches += happened.Kind == EventKind.PlayerReached && happened.About == Ids[Player] ? 1 : 0;
        }
        for (int thing = 0; thing < Ids.Length; thing++)
        {
            Vector3 change = thing < 3 ? Advice[thing].Velocity - velocities[thing] : default;
            velocities[thing] += change * Math.Min(1, 30 * Dt / Math.Max(change.Length(), 1e-6f));
            Places[thing] += velocities[thing] * Dt;
        }
    }

    public void Dispose() => World.Dispose();

    private void Look()
    {
        for (int thing = 0; thing < Truck; thing++)
        {
            bodies[thing] = new Observation(Places[thing], velocities[thing]);
        }
        bodies[Truck] = new Observation(Places[Truck], velocities[Truck], Quaternion.CreateFromAxisAngle(Vector3.UnitY, MathF.PI / 2));
    }
}
