using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.AI;

namespace Sidestep
{
    /// <summary>The scene's world. It updates once a frame, before other scripts do.</summary>
    [DefaultExecutionOrder(-100)]
    [DisallowMultipleComponent]
    public sealed class SidestepLevel : MonoBehaviour
    {
        public enum Geometry { NavMeshAndPhysics, ChildMeshes }

        [Tooltip("The baked NavMesh with the scene's colliders, or the readable meshes under this object.")]
        public Geometry Source = Geometry.NavMeshAndPhysics;

        [Tooltip("What grenades bounce off and what blocks sight. What has a Rigidbody or a Sidestep component never does.")]
        public LayerMask LevelLayers = 1;

        [Tooltip("The agent radius that the NavMesh was baked for.")]
        public float NavMeshRadius = 0.5f;

        [Tooltip("Profiles that others extend, each after those that it extends itself.")]
        public TextAsset[] BaseProfiles = Array.Empty<TextAsset>();

        internal static readonly List<SidestepBody> Bodies = new List<SidestepBody>();

        private readonly Dictionary<Id, SidestepBody> byId = new Dictionary<Id, SidestepBody>();
        private readonly Dictionary<(string, TextAsset), Id> profiles = new Dictionary<(string, TextAsset), Id>();
        private readonly Dictionary<(string, TextAsset), Id> kinds = new Dictionary<(string, TextAsset), Id>();
        private readonly List<SidestepBody> thisFrame = new List<SidestepBody>();
        private readonly RaycastHit[] hits = new RaycastHit[64];

        /// <summary>The level that is enabled, or null.</summary>
        public static SidestepLevel Current { get; private set; }

        /// <summary>Has every call of the library. It is null while this is disabled.</summary>
        public SidestepWorld World { get; private set; }

        /// <summary>The component behind an id, or null.</summary>
        public SidestepBody Find(Id id) => byId.TryGetValue(id, out SidestepBody body) ? body : null;

        internal Id Profile(string shipped, TextAsset file) => Load(profiles, shipped, file, World.LoadProfile);

        internal Id Kind(string shipped, TextAsset file) => Load(kinds, shipped, file, World.LoadThreatKind);

        internal void Join(SidestepBody body)
        {
            if (body.Id.IsNone)
            {
                body.Id = body.AddTo(this);
                byId[body.Id] = body;
            }
        }

        internal void Leave(SidestepBody body)
        {
            Id id = body.Id;
            body.Id = default;
            body.Release();
            if (byId.Remove(id))
            {
                World.Remove(id);
            }
        }

        private static Id Load(Dictionary<(string, TextAsset), Id> loaded, string shipped, TextAsset file, Func<string, string, Id> load)
        {
            if (!loaded.TryGetValue((shipped, file), out Id id))
            {
                id = loaded[(shipped, file)] = file == null ? load(shipped, null) : load(file.name + ".ron", file.text);
            }
            return id;
        }

        private void OnEnable()
        {
            if (Current != null)
            {
                Current.enabled = false;
            }
            var settings = new WorldSettings(Coordinates.Unity);
            World = Source == Geometry.ChildMeshes ? FromChildMeshes(settings) : FromNavMesh(settings);
            Current = this;
            foreach (TextAsset file in BaseProfiles)
            {
                Profile(null, file);
            }
        }

        private void OnDisable()
        {
            foreach (SidestepBody body in byId.Values)
            {
                body.Id = default;
                body.Release();
            }
            byId.Clear();
            profiles.Clear();
            kinds.Clear();
            World?.Dispose();
            World = null;
            Current = Current == this ? null : Current;
        }

        private void Update()
        {
            if (World == null)
            {
                return;
            }
            // A listener may enable and disable bodies.
            thisFrame.Clear();
            foreach (SidestepBody body in Bodies)
            {
                thisFrame.Add(body);
            }
            foreach (SidestepBody body in thisFrame)
            {
                Observe(body);
            }
            World.Update(Time.deltaTime);
            World.RecordFrame();
            foreach (SidestepBody body in thisFrame)
            {
                if (body is SidestepAgent agent && !agent.Id.IsNone)
                {
                    agent.Heed(World.GetAdvice(agent.Id));
                }
            }
            foreach (AgentEvent happened in World.GetEvents())
            {
                (Find(happened.Agent) as SidestepAgent)?.Tell(happened);
            }
        }

        /// <summary>One body's fault must not cost the others their frame.</summary>
        private void Observe(SidestepBody body)
        {
            try
            {
                Join(body);
                World.Observe(body.Id, body.Observe());
            }
            catch (SidestepException refusal)
            {
                Debug.LogError($"Sidestep has disabled {body.name}: {refusal.Message}", body);
                body.enabled = false;
            }
        }

        private SidestepWorld FromNavMesh(WorldSettings settings)
        {
            NavMeshTriangulation navMesh = NavMesh.CalculateTriangulation();
            if (navMesh.indices.Length == 0)
            {
                throw new InvalidOperationException("The scene has no NavMesh. Bake one, or choose ChildMeshes.");
            }
            SidestepWorld world = SidestepWorld.WithPhysics(settings, Sweep);
            world.AddPart(world.BakePart(navMesh.vertices, navMesh.indices, PartKind.Navmesh, NavMeshRadius));
            return world;
        }

        private bool Sweep(Vec3 start, Vec3 end, float radius, ref Hit hit)
        {
            Vector3 from = start, way = (Vector3)end - from;
            float length = way.magnitude;
            const QueryTriggerInteraction Triggers = QueryTriggerInteraction.Ignore;
            int count = radius > 0
                ? Physics.SphereCastNonAlloc(from, radius, way / length, hits, length, LevelLayers, Triggers)
                : Physics.RaycastNonAlloc(from, way / length, hits, length, LevelLayers, Triggers);
            bool found = false;
            foreach (RaycastHit contact in hits.AsSpan(0, count))
            {
                Collider collider = contact.collider;
                if (collider.attachedRigidbody != null || collider is CharacterController || collider.GetComponentInParent<SidestepBody>() != null)
                {
                    continue;
                }
                // For a ball that starts in contact Unity gives a distance of 0 and no true normal, so a ray finds one.
                RaycastHit face = contact;
                bool stops = contact.distance > 0
                    || (collider.Raycast(new Ray(from, Vector3.down), out face, 2 * radius) && Vector3.Dot(face.normal, way) < 0)
                    || collider.Raycast(new Ray(from, way), out face, 2 * radius);
                if (stops && (!found || contact.distance < hit.Fraction * length))
                {
                    (hit.Fraction, hit.Normal, found) = (contact.distance / length, face.normal, true);
                }
            }
            return found;
        }

        private SidestepWorld FromChildMeshes(WorldSettings settings)
        {
            var (vertices, indices) = (new List<Vector3>(), new List<int>());
            foreach (MeshFilter filter in GetComponentsInChildren<MeshFilter>())
            {
                Mesh mesh = filter.sharedMesh;
                if (mesh == null || filter.GetComponentInParent<SidestepBody>() != null)
                {
                    continue;
                }
                if (!mesh.isReadable)
                {
                    throw new InvalidOperationException($"The mesh of {filter.name} needs Read/Write, and no static batching.");
                }
                Matrix4x4 place = filter.transform.localToWorldMatrix;
                int[] triangles = mesh.triangles;
                // A mirror turns each triangle over.
                if (place.determinant < 0)
                {
                    Array.Reverse(triangles);
                }
                indices.AddRange(Array.ConvertAll(triangles, index => vertices.Count + index));
                vertices.AddRange(Array.ConvertAll(mesh.vertices, vertex => place.MultiplyPoint3x4(vertex)));
            }
            return SidestepWorld.FromTriangles(settings, vertices.ToArray(), indices.ToArray());
        }
    }
}
