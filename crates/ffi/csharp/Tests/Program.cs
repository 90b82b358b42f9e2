using System;
using System.IO;
using System.Numerics;
using Sidestep;

/// <summary>The wrapper's tests. The arguments are the header and a file to record to.</summary>
internal static class Program
{
    public static void Check(bool holds, string claim)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"It is not so that {claim}.");
        }
    }

    private static void Main(string[] arguments)
    {
        Header.Compare(File.ReadAllText(arguments[0]));
        Check(Dodge.Run() > 5.3f, "the manual's guard escapes");
        ThreeBehaviors(arguments[1]);
        FramesAllocateNothing();
        Queries();
        Orders();
        BudgetAndSaves();
        Capabilities.Check();
        Refusals();
        Console.WriteLine($"Sidestep {SidestepWorld.Version} passes on {System.Runtime.InteropServices.RuntimeInformation.FrameworkDescription}.");
    }

    public static bool Near(Vector3 found, float x, float y, float z, float within = 0.02f) => Vector3.Distance(found, new(x, y, z)) <= within;

    private static SidestepWorld Yard() => SidestepWorld.FromTiles(new WorldSettings(Coordinates.Unity), new TileKind[36], 6, 4);

    public static T Throws<T>(Action call, string words) where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            Check(thrown.Message.Contains(words, StringComparison.Ordinal), $"\"{thrown.Message}\" says \"{words}\"");
            return thrown;
        }
        throw new InvalidOperationException($"Nothing was thrown about \"{words}\".");
    }

    private static void ThreeBehaviors(string recording)
    {
        using var street = new Street();
        street.World.StartRecording(recording);
        street.World.RecordName(street.Ids[Street.Dodger], "Wächter");
        for (int frame = 0; frame < 180; frame++)
        {
            street.Step();
            street.World.RecordFrame();
            Vector3 gap = Vector3.Abs(street.Places[Street.Walker] - street.Places[Street.Truck]);
            Check(gap.X > 2.55f || gap.Z > 1.3f, "the truck misses");
            if (frame == 25)
            {
                Check(street.Advice[Street.Dodger].Threat == street.Grenade, "the dodger names the grenade");
                Check(street.Advice[Street.Walker].Behavior == Behavior.FleeVehicle, "the walker flees");
                Check(street.World.GetDebugShapes().Length > 100, "the buffer of shapes grows");
            }
        }
        Check(Vector3.Distance(street.Places[Street.Dodger], Street.Landed) > 5.3f, "the blast misses");
        Check(street.Catches > 0, "the hunter meets the player");
        Check(street.World.Explain(street.Ids[Street.Dodger], street.Grenade).EndsWith(" s)", StringComparison.Ordinal), "the reason is whole");
        street.World.SetLearning(true);
        Check(street.World.GetLearnedKind(street.Grenade).EndsWith(")\n", StringComparison.Ordinal), "the kind is whole");
        street.World.RecordHurt(street.Ids[Street.Dodger], street.Grenade, 1);
        street.World.StopRecording();
        Check(File.ReadAllText(recording).Contains("Wächter", StringComparison.Ordinal), "the name is recorded as UTF-8");
    }

    private static void FramesAllocateNothing()
    {
        // The first run pays for compiling the methods.
        AllocatedInFrames();
        long bytes = AllocatedInFrames();
        Check(bytes == 0, $"frames allocate nothing, but {bytes} bytes");
        long before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new byte[1]);
        Check(GC.GetAllocatedBytesForCurrentThread() > before, "this runtime counts a small allocation");
    }

    private static long AllocatedInFrames()
    {
        using var street = new Street();
        (SidestepWorld world, Id walker) = (street.World, street.Ids[Street.Walker]);
        Vec3[] path = { new(1, 0, 20), new(15, 0, 20) };
        var dangers = new Danger[2];
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 180; frame++)
        {
            street.Step();
            var thrown = new Observation(new Vec3(2, 1, 2), new Vec3(1, 2, 0));
            world.Remove(world.AddThreat(street.Frag, thrown));
            world.PredictArc(street.Frag, thrown, out _);
            world.GoTo(walker, world.GetAdvice(street.Ids[Street.Hunter]).Destination);
            world.CancelOrder(walker);
            world.SetFact(walker, "health", frame);
            world.DangerAt(path, dangers);
            world.DangerAlong(path, 3, walker);
            world.GetStats();
            world.RecordFrame();
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    private static void Queries()
    {
        using var first = Yard();
        using var world = SidestepWorld.FromBaked(new WorldSettings(Coordinates.Unity), first.ToBaked());
        Id shell = world.LoadThreatKind("shell.ron", "(version: 1, projectile: (fuse: Impact, blast: (radius: 2, damage: 9), physics: (integrator: Exact)))");
        // Its center falls 4.905 m, which takes one second.
        ReadOnlySpan<Vec3> points = world.PredictArc(shell, new Observation(new Vec3(2, 4.955f, 3), new Vec3(6, 0, 4)), out Arc arc);
        Check(arc.Explodes && Near(arc.Position, 8, 0.05f, 7) && Near(points[^1], 8, 0.05f, 7), "the shell lands where it should");

        // A triangle of 3, 4 and 5 m.
        var pursuit = new Pursuit { Hunter = new(4, 0, 2), Radius = 0.3f, Speed = 6, Target = new(4, 0, 6), TargetVelocity = new(3.6f, 0, 0) };
        points = world.PlanIntercept(pursuit, out Intercept meeting);
        Check(meeting.Found && meeting.InTime && Near(points[^1], 7, 0, 6, 0.4f), "the hunter leads its target");

        // In Unity a quarter turn faces +X.
        Id swipe = world.AddArea(new Area { Shape = AreaShape.Line, Position = new(12, 0, 12), Yaw = MathF.PI / 2, Length = 4, Width = 1, Delay = 2, Damage = 30 });
        world.Update(0);
        Check(world.DangerAt(new Vec3(15, 0, 12)).Threat == swipe && world.DangerAt(new Vec3(9, 0, 12)).Threat.IsNone, "the line points along +X");
        Check(world.DangerAt(new Vec3(15, 0, 12), until: 1).Threat.IsNone, "the line waits");
    }

    private static void Orders()
    {
        using var world = Yard();
        Id guard = world.AddAgent(world.LoadProfile("guard.ron", "(body: (speed: 2))"), new Observation(new Vec3(2, 0, 2)));
        // The body never moves, so a long wait would make it blocked.
        Advice Next()
        {
            world.Update(0.02f);
            return world.GetAdvice(guard);
        }
        world.GoTo(guard, new Vec3(20, 0, 2));
        Check(Near(Next().Velocity, 2, 0, 0) && Math.Abs(Next().Yaw - (MathF.PI / 2)) < 0.01f, "it walks along +X");
        world.LoadProfile("guard.ron", "(body: (speed: 3))");
        Check(Near(Next().Velocity, 3, 0, 0), "its profile reloads");
        world.LimitSpeed(guard, 1);
        Check(Near(Next().Velocity, 1, 0, 0), "its speed is capped");
        world.LimitSpeed(guard, null);
        Check(Near(Next().Velocity, 3, 0, 0), "the cap is lifted");

        Vec3[] wall = { new(10, 0, 0), new(10, 0, 24), new(10, 3, 24), new(10, 3, 0) };
        int[] indices = { 0, 1, 2, 0, 2, 3 };
        Id closed = world.AddObstacle(wall, indices);
        Check(Next().Outcome == Outcome.NoRoute, "the wall blocks it");
        world.RemoveObstacle(closed);
        world.Follow(guard, stackalloc Vec3[] { new(2, 0, 2), new(20, 0, 2) }, 2);
        Check(Next().Path == PathAnswer.Go, "its own path is clear");
    }

    private static void BudgetAndSaves()
    {
        using var street = new Street();
        street.World.SetBudget(1);
        street.Step();
        Check(street.World.GetStats().DeferredThreats > 0, "a threat waits for the budget");
        street.World.SetBudget(null);
        street.Step();
        Check(street.World.GetStats().DeferredThreats == 0, "nothing waits without one");

        byte[] saved = street.World.Save().ToArray();
        street.World.Remove(street.Grenade);
        street.World.RestoreOnAnyLevel(saved);
        street.World.Remove(street.Grenade);
        street.World.Restore(saved);
        Check(street.World.DangerAt(street.Places[Street.Dodger]).Threat == street.Grenade, "the grenade is back");
    }

    private static void Refusals()
    {
        var world = Yard();
        Id profile = world.LoadProfile("soldier");
        Id guard = world.AddAgent(profile, new Observation(new Vec3(2, 0, 2)));
        world.Observe(Array.Empty<Id>(), default(ReadOnlySpan<Observation>));
        world.GetAdvice(default, default);
        Throws<ArgumentException>(() => world.Observe(new Id[2], new Observation[1]), "2 and 1");
        Throws<SidestepException>(() => world.Observe(guard, new Observation(new Vec3(float.NaN, 0, 0))), "position");
        Throws<SidestepException>(() => world.LoadProfile("a.ron", "(\nbody: (sped: 1))"), "a.ron:2:");
        Throws<SidestepException>(() => world.LoadProfile(null!), "`name` is null");
        Throws<SidestepException>(() => SidestepWorld.FromBaked(default, new byte[40]).Dispose(), "");
        world.Remove(guard);
        Check(Throws<SidestepException>(() => world.GetAdvice(guard), "removed").Status == Status.Unknown, "a stale id is unknown");
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Update(0), "");
    }
}
