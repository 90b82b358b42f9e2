using UnityEngine;
using UnityEngine.AI;

namespace Sidestep
{
    /// <summary>Something that the level observes while it is enabled.</summary>
    [DisallowMultipleComponent]
    public abstract class SidestepBody : MonoBehaviour
    {
        private Collider shape;

        /// <summary>Its id in the level's world. It is none until the first frame, or a call of <see cref="Join"/>.</summary>
        public Id Id { get; internal set; }

        private protected NavMeshAgent Walker { get; private set; }

        private protected CharacterController Controller { get; private set; }

        private protected Rigidbody Rigid { get; private set; }

        /// <summary>Adds it to the level now, so that it can be given orders, and returns its id.</summary>
        public Id Join()
        {
            if (SidestepLevel.Current == null || !isActiveAndEnabled)
            {
                throw new System.InvalidOperationException($"{name} and a SidestepLevel must both be enabled.");
            }
            SidestepLevel.Current.Join(this);
            return Id;
        }

        internal abstract Id AddTo(SidestepLevel level);

        internal virtual Observation Observe()
        {
            Vector3 feet = transform.position;
            if (Controller != null)
            {
                feet = transform.TransformPoint(Controller.center - (Vector3.up * (Controller.height / 2)));
            }
            else if (Walker != null)
            {
                feet -= Vector3.up * (Walker.baseOffset * transform.lossyScale.y);
            }
            else if (shape != null && shape.enabled)
            {
                feet.y = shape.bounds.min.y;
            }
            return new Observation(feet, rotation: (Quat)transform.rotation);
        }

        /// <summary>Hands back whatever it has taken over.</summary>
        internal virtual void Release() { }

        private protected void OnEnable()
        {
            (Walker, Controller, Rigid) = (GetComponent<NavMeshAgent>(), GetComponent<CharacterController>(), GetComponent<Rigidbody>());
            shape = GetComponent<Collider>();
            SidestepLevel.Bodies.Add(this);
        }

        private protected void OnDisable()
        {
            SidestepLevel.Bodies.Remove(this);
            if (SidestepLevel.Current != null)
            {
                SidestepLevel.Current.Leave(this);
            }
        }
    }
}
