using System;
using System.Numerics;
using System.Threading.Tasks;
using Sidestep;
using static Program;

/// <summary>Streaming, the game's own physics, tactics and custom behaviors, in Unity's axes.</summary>
internal static class Capabilities
{
    private static readonly WorldSettings Unity = new(Coordinates.Unity);
    private static readonly int[] Quad = { 0, 1, 2, 0, 2, 3 };

    public static void Check()
    {
        Streaming();
        OwnPhysics();
        Tactics();
    }

    private static Vector3[] Floor(float x, float size) => new Vector3[] { new(x, 0, 0), new(x, 0, size), new(x + size, 0, size), new(x + size, 0, 0) };

    private static void Streaming()
    {
        using var world = SidestepWorld.Empty(Unity);
        world.AddPart(world.BakePart(Floor(0, 10), Quad, PartKind.Level, 0));
        world.AddPart(Task.Run(() => world.BakePart(Floor(13, 10), Quad, PartKind.Level, 0)).Result);
        Id link = world.AddLink(new Link { Start = new(9, 0, 5), End = new(14, 0, 5), Duration = 1, BothWays = true }, "ladder");
        ReadOnlySpan<Waypoint> route = world.FindRoute(new Vec3(20, 0, 5), new Vec3(2, 0, 5), 0.3f, 5);
        Program.Check(Array.Exists(route.ToArray(), it => it.Link == link) && world.GetLinkTag(link) == "ladder", "the route takes the ladder");
    }

    private static void OwnPhysics()
    {
        Action? meanwhile = null;
        // A floor at a height of 2 m, which no mesh has.
        bool Sweep(Vec3 start, Vec3 end, float radius, ref Hit hit)
        {
            meanwhile?.Invoke();
            (hit.Fraction, hit.Normal) = ((start.Y - 2 - radius) / (start.Y - end.Y), Vector3.UnitY);
            return end.Y < start.Y && hit.Fraction <= 1;
        }
        using var world = SidestepWorld.WithPhysics(Unity, Sweep);
        Id shell = world.LoadThreatKind("shell.ron", "(version: 1, projectile: (fuse: Impact, blast: (radius: 2, damage: 9), physics: (integrator: Exact)))");
        var launch = new Observation(new Vec3(2, 6.955f, 3), new Vec3(6, 0, 4));
        GC.Collect();
        world.PredictArc(shell, launch, out Arc arc);
        Program.Check(Near(arc.Position, 8, 2.05f, 7), "the shell lands on the game's floor");
        meanwhile = () => world.Update(0);
        Throws<SidestepException>(() => world.PredictArc(shell, launch, out _), "from within");
        meanwhile = null;
        world.Update(0);
    }

    private static void Tactics()
    {
        using var world = SidestepWorld.FromTriangles(Unity, Floor(0, 40), Quad);
        Id patrol = world.AddBehavior("patrol");
        Id profile = world.LoadProfile("sentry.ron", "(custom: {\"patrol\": (choice: (priority: 1))})");
        Id sentry = world.AddAgent(profile, new Observation(new Vec3(5, 0, 5)));
        world.Propose(sentry, patrol, new Vec3(9, 0, 5), 1);
        // In Unity a rising yaw turns +Z to +X.
        var gun = new LineOfFire { Muzzle = new(20, 1.4f, 20), Aim = Vector3.UnitZ, Cone = 0.1f, Range = 12, DamagePerSecond = 9, TurnRate = MathF.PI / 4 };
        world.AddLineOfFire(gun);
        world.AskPositions(sentry, world.LoadPositionQuery("retreat"), new[] { new Vector3(2, 1.6f, 2) }, default);
        for (int frame = 0; frame < 10; frame++)
        {
            world.Update(0);
        }
        Program.Check(world.GetAdvice(sentry).Custom == patrol, "the sentry patrols");
        Program.Check(Math.Abs(world.DangerAt(new Vec3(30, 0, 20)).Time - 1.93f) < 0.15f, "the gun turns to +X");
        Program.Check(Vector3.Distance(world.GetPositions(sentry)[0].Place, new(2, 0, 2)) > 15, "a retreat is far away");
        var request = new ThrowRequest { Hand = new(5, 1.5f, 30), Target = new(18, 0, 30), MaxSpeed = 18 };
        Program.Check(Near(world.PlanThrow(world.LoadThreatKind("frag"), request, default).BlastAt, 18, 0, 30, 2.5f), "the throw lands");
    }
}
