using System.Numerics;
using Sidestep;

internal static class Dodge
{
    /// <summary>Returns how far from the grenade the guard gets.</summary>
    public static float Run()
    {
        var settings = new WorldSettings(Coordinates.Unity);
        using var world = SidestepWorld.FromTiles(settings, new TileKind[36], columns: 6, tileSize: 4);

        Vector3 feet = new(12, 0, 12), landed = new(13, 0.05f, 12);
        Id guard = world.AddAgent(world.LoadProfile("reference"), new Observation(feet));
        world.AddThreat(world.LoadThreatKind("frag"), new Observation(landed, fuse: 2.5f));

        const float dt = 1f / 60;
        for (int frame = 0; frame < 150; frame++)
        {
            world.Observe(guard, new Observation(feet));
            world.Update(dt);
            Advice advice = world.GetAdvice(guard);
            if (advice.Action != AgentAction.None)
            {
                feet += (Vector3)advice.Velocity * dt;
            }
        }
        return Vector3.Distance(feet, landed);
    }
}
