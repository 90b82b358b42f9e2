using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Sidestep;
using UnityEngine;
using UnityEngine.AI;

/// <summary>Plays a scene of the package's components. The argument is the library that the imports must name.</summary>
internal static class Scene
{
    private static void Main(string[] arguments)
    {
        MethodInfo import = typeof(Id).Assembly.GetType("Sidestep.Native").GetMethod("sidestep_update");
        Check(import.GetCustomAttribute<DllImportAttribute>().Value == arguments[0], $"the imports name {arguments[0]}");
        MethodInfo callback = typeof(SidestepWorld).GetMethod("AskPhysics", BindingFlags.Static | BindingFlags.NonPublic);
        Check(callback.IsDefined(typeof(AOT.MonoPInvokeCallbackAttribute)), "IL2CPP can call back");
        if (arguments[0] != "__Internal")
        {
            Play(SidestepLevel.Geometry.NavMeshAndPhysics);
            Play(SidestepLevel.Geometry.ChildMeshes);
        }
        Console.WriteLine($"The Unity package passes with {arguments[0]}.");
    }

    private static void Check(bool holds, string claim)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"It is not so that {claim}.");
        }
    }

    private static Transform Spawn(Vector3 position, params Component[] components)
    {
        var transform = new Transform { position = position };
        Array.ForEach(components, it => it.transform = transform);
        Component.All.AddRange(components);
        Array.ForEach(components, it => it.enabled = true);
        Array.ForEach(components, it => it.Send("Start"));
        return transform;
    }

    private static void Play(SidestepLevel.Geometry source)
    {
        Component.All.Clear();
        Debug.Lines.Clear();
        // Mirrored, it covers the same ground as the NavMesh.
        Spawn(new Vector3(30, 0, 0), new MeshFilter()).lossyScale = new Vector3(-1, 1, 1);
        var level = new SidestepLevel { Source = source };
        Spawn(default, level);
        var walker = new NavMeshAgent { baseOffset = 1 };
        Transform idler = Spawn(new Vector3(13, 1, 14), walker, new CapsuleCollider(), new SidestepAgent { Profile = "reference" });
        Transform sentry = Spawn(new Vector3(8, 1, 12), new CharacterController(), new SidestepAgent(), new Sentry());
        Spawn(new Vector3(5, 0, 5), new SidestepAgent { ProfileFile = new TextAsset("(body: (sped: 1))") });
        var player = new SidestepPlayer();
        Spawn(new Vector3(25, 1, 25), new CapsuleCollider(), player);
        void Run(float seconds) => Enumerable.Range(0, (int)(seconds * 60)).ToList().ForEach(_ => level.Send("Update"));
        Run(3);
        Check((sentry.position - new Vector3(12, 1, 12)).magnitude < 0.4f, "the sentry walks to its post");
        Check(Debug.Lines.Single().Contains("text.ron:1", StringComparison.Ordinal), "a bad profile is reported once");
        Check(player.Observe().Position.Y == 0, "a capsule is observed at its feet");

        // Resting bodies sink a little into the floor.
        var grenade = new SidestepThreat();
        Transform landed = Spawn(new Vector3(13, 0.045f, 12), new Rigidbody(), grenade);
        Run(0.8f);
        Check(walker.isStopped && Debug.Lines.Contains("Get down!"), "they dodge");
        Check(level.World.GetThreatForecast(grenade.Id, 3)[^1].Position.Y > 0, "the grenade stays on the floor");
        Run(1.7f);
        Check(new[] { idler, sentry }.All(it => (it.position - landed.position).magnitude > 5.3f), "both escape");
        grenade.enabled = false;
        Run(2);
        Check(!walker.isStopped, "the NavMeshAgent is the game's again");
        Component.All.ForEach(it => it.enabled = false);
        Check(SidestepLevel.Current == null && grenade.Id.IsNone, "the level is gone");
    }
}
