// As much of Unity as the package uses, after its scripting reference. Casts meet the plane y = 0, and upright capsules.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using N = System.Numerics;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        internal Vector3(N.Vector3 v) : this(v.X, v.Y, v.Z) { }

        public static Vector3 up => new(0, 1, 0);
        public static Vector3 down => new(0, -1, 0);
        public static Vector3 zero => default;
        public float magnitude => Plain.Length();
        internal N.Vector3 Plain => new(x, y, z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.Plain + b.Plain);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.Plain - b.Plain);
        public static Vector3 operator *(Vector3 a, float b) => new(a.Plain * b);
        public static Vector3 operator /(Vector3 a, float b) => new(a.Plain / b);
        public static float Dot(Vector3 a, Vector3 b) => N.Vector3.Dot(a.Plain, b.Plain);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new(a.Plain * b.Plain);
        public static Vector3 MoveTowards(Vector3 a, Vector3 b, float most) => a + ((b - a) * Math.Min(1, most / Math.Max((b - a).magnitude, 1e-9f)));
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public static Quaternion LookRotation(Vector3 to) => new() { y = MathF.Sin(MathF.Atan2(to.x, to.z) / 2), w = MathF.Cos(MathF.Atan2(to.x, to.z) / 2) };
        public static Quaternion RotateTowards(Quaternion from, Quaternion to, float maxDegreesDelta) => to;
        public static Vector3 operator *(Quaternion q, Vector3 v) => new(N.Vector3.Transform(v.Plain, new N.Quaternion(q.x, q.y, q.z, q.w)));
    }

    public struct Matrix4x4
    {
        internal Transform Of;

        public float determinant => Of.lossyScale.x * Of.lossyScale.y * Of.lossyScale.z;

        public Vector3 MultiplyPoint3x4(Vector3 point) => Of.TransformPoint(point);
    }

    public sealed class Transform
    {
        public Vector3 position, lossyScale = new(1, 1, 1);
        public Quaternion rotation = new() { w = 1 };

        public Matrix4x4 localToWorldMatrix => new() { Of = this };

        public Vector3 TransformPoint(Vector3 point) => position + (rotation * Vector3.Scale(point, lossyScale));
    }

    public class Component
    {
        internal static readonly List<Component> All = new();
        private bool isEnabled;

        public string name = "it";
        public Transform transform;

        public bool isActiveAndEnabled => isEnabled;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                if (value != isEnabled)
                {
                    isEnabled = value;
                    Send(value ? "OnEnable" : "OnDisable");
                }
            }
        }

        public T GetComponent<T>() => All.Where(it => it.transform == transform).OfType<T>().FirstOrDefault();
        public T GetComponentInParent<T>() => GetComponent<T>();
        public T[] GetComponentsInChildren<T>() => All.OfType<T>().ToArray();

        internal void Send(string message) => GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
    }

    public class MonoBehaviour : Component { }

    public class Collider : Component
    {
        public Rigidbody attachedRigidbody;

        public Bounds bounds => new() { min = transform.position - new Vector3(0.5f, 1, 0.5f) };

        public bool Raycast(Ray ray, out RaycastHit hitInfo, float maxDistance)
        {
            hitInfo = new RaycastHit { collider = this, distance = -ray.origin.y / ray.direction.y, normal = Vector3.up };
            return ray.direction.y < 0 && hitInfo.distance >= 0 && hitInfo.distance <= maxDistance;
        }
    }

    public sealed class CapsuleCollider : Collider { }

    public struct Bounds
    {
        public Vector3 min;
    }

    public struct Ray
    {
        public Vector3 origin, direction;

        public Ray(Vector3 origin, Vector3 direction) => (this.origin, this.direction) = (origin, direction / direction.magnitude);
    }

    public sealed class CharacterController : Collider
    {
        public Vector3 center, velocity;
        public float height = 2;

        public void SimpleMove(Vector3 speed) => transform.position += (velocity = new Vector3(speed.x, 0, speed.z)) * Time.deltaTime;
    }

    public sealed class Rigidbody : Component
    {
        public bool isKinematic;
        public Vector3 angularVelocity, linearVelocity;

        public Vector3 position => transform.position;
        public Quaternion rotation => transform.rotation;

        public Vector3 GetPointVelocity(Vector3 worldPoint) => linearVelocity;
    }

    public sealed class Mesh
    {
        public bool isReadable = true;
        public Vector3[] vertices = { new(0, 0, 0), new(0, 0, 30), new(30, 0, 30), new(30, 0, 0) };

        public int[] triangles => new int[] { 0, 1, 2, 0, 2, 3 };
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh = new();
    }

    public sealed class TextAsset
    {
        public string name = "text", text;

        public TextAsset(string text) => this.text = text;
    }

    public struct LayerMask
    {
        public static implicit operator LayerMask(int mask) => default;
        public static implicit operator int(LayerMask mask) => 1;
    }

    public struct RaycastHit
    {
        public Collider collider;
        public float distance;
        public Vector3 normal;
    }

    public enum QueryTriggerInteraction { Ignore }

    public static class Physics
    {
        public static int RaycastNonAlloc(Vector3 from, Vector3 way, RaycastHit[] hits, float length, int layers, QueryTriggerInteraction triggers) =>
            SphereCastNonAlloc(from, 0, way, hits, length, layers, triggers);

        public static int SphereCastNonAlloc(Vector3 from, float radius, Vector3 way, RaycastHit[] hits, float length, int layers, QueryTriggerInteraction triggers)
        {
            bool overlaps = Math.Abs(from.y) < radius;
            hits[0] = new RaycastHit { collider = new Collider(), distance = overlaps ? 0 : (radius - from.y) / way.y, normal = overlaps ? way * -1 : Vector3.up };
            int count = overlaps || (way.y < 0 && hits[0].distance >= 0 && hits[0].distance <= length) ? 1 : 0;
            foreach (CapsuleCollider capsule in Component.All.OfType<CapsuleCollider>())
            {
                Vector3 middle = capsule.transform.position;
                float along = Math.Clamp(Vector3.Dot(middle - from, way), 0, length);
                Vector3 off = from + (way * along) - middle;
                if (along > 0 && Math.Abs(off.y) < 1 && new Vector3(off.x, 0, off.z).magnitude < 0.5f)
                {
                    hits[count++] = new RaycastHit { collider = capsule, distance = along * 0.9f, normal = way * -1 };
                }
            }
            return count;
        }
    }

    public static class Time
    {
        public static float deltaTime => 1f / 60;
        public static double timeAsDouble { get; set; }
        public static double fixedTimeAsDouble { get; set; }
    }

    public static class Debug
    {
        internal static readonly List<string> Lines = new();

        public static void Log(string message) => Lines.Add(message);
        public static void LogError(string message, Component context) => Lines.Add(message);
    }

#pragma warning disable CA1018, CA1019, CA1710
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
}

namespace UnityEngine.AI
{
    public sealed class NavMeshAgent : Component
    {
        public bool isStopped, isOnNavMesh = true;
        public float baseOffset;
        public Vector3 velocity;

        public void Move(Vector3 offset) => transform.position += offset;
    }

    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
    }

    public static class NavMesh
    {
        public static NavMeshTriangulation CalculateTriangulation() => new() { vertices = new Mesh().vertices, indices = new Mesh().triangles };
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }

    public abstract class ScriptedImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public sealed class AssetImportContext
    {
        public string assetPath;

        public void AddObjectToAsset(string identifier, object obj) { }
        public void SetMainObject(object obj) { }
    }
}

namespace AOT
{
    public sealed class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}
