using UnityEngine;

namespace Sidestep
{
    /// <summary>A grenade, a shot or a vehicle. Its fuse burns from its first frame. Destroy it when it is gone.</summary>
    public sealed class SidestepThreat : SidestepBody
    {
        [Tooltip("A shipped kind, such as frag, canister, rocket or truck.")]
        public string Kind = "frag";

        [Tooltip("A kind's RON file, which replaces that.")]
        public TextAsset KindFile;

        [Tooltip("The agent that causes it, and avoids only its blast.")]
        public SidestepAgent Owner;

        [Tooltip("A projectile's center, or the middle of a vehicle's footprint, in its own space.")]
        public Vector3 Center;

        internal override Id AddTo(SidestepLevel level)
        {
            Id kind = level.Kind(Kind, KindFile);
            return Owner != null && Owner.isActiveAndEnabled
                ? level.World.AddOwnedThreat(kind, Owner.Join(), Observe())
                : level.World.AddThreat(kind, Observe());
        }

        internal override Observation Observe()
        {
            if (Rigid == null || Rigid.isKinematic)
            {
                return new Observation(transform.TransformPoint(Center), rotation: (Quat)transform.rotation);
            }
            // The transform may be interpolated. The body is as the last physics step left it.
            Vector3 center = Rigid.position + (Rigid.rotation * Vector3.Scale(Center, transform.lossyScale));
            float age = (float)(Time.timeAsDouble - Time.fixedTimeAsDouble);
            return new Observation(center, (Vec3)Rigid.GetPointVelocity(center), (Quat)Rigid.rotation, (Vec3)Rigid.angularVelocity, age: age);
        }
    }
}
