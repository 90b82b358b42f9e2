using System;
using UnityEngine;

namespace Sidestep
{
    /// <summary>An NPC. While it has advice it steers its NavMeshAgent or CharacterController, and otherwise leaves it to the game.</summary>
    public sealed class SidestepAgent : SidestepBody
    {
        [Tooltip("A shipped profile, such as soldier, hunter or civilian.")]
        public string Profile = "soldier";

        [Tooltip("A profile's RON file, which replaces that.")]
        public TextAsset ProfileFile;

        [Tooltip("The team that hears its warnings.")]
        [Min(0)]
        public int Team;

        [Tooltip("Off, the game reads Advice and moves it.")]
        public bool Steers = true;

        [Tooltip("How fast its velocity changes while it is steered.")]
        public float Acceleration = 30;

        private const float DegreesPerSecond = 720;

        private Vector3 velocity;
        private bool isSteering, wasStopped;

        /// <summary>Something happened to it, for animation and voice lines.</summary>
        public event Action<AgentEvent> Happened;

        /// <summary>How it should move in this frame. While the action is None, the game's own AI carries on.</summary>
        public Advice Advice { get; private set; }

        private bool WalksOnNavMesh => Walker != null && Walker.enabled && Walker.isOnNavMesh;

        internal override Id AddTo(SidestepLevel level) => level.World.AddAgent(level.Profile(Profile, ProfileFile), Observe(), (uint)Team);

        internal void Tell(AgentEvent happened) => Happened?.Invoke(happened);

        internal void Heed(in Advice advice)
        {
            Advice = advice;
            TakeOver(Steers && advice.Action != AgentAction.None);
            if (!isSteering)
            {
                return;
            }
            float dt = Time.deltaTime;
            bool isScripted = advice.Action == AgentAction.Move || advice.Action == AgentAction.Link;
            velocity = isScripted ? (Vector3)advice.Velocity : Vector3.MoveTowards(velocity, advice.Velocity, Acceleration * dt);
            transform.rotation = Quaternion.RotateTowards(transform.rotation, Quaternion.LookRotation(advice.Facing), DegreesPerSecond * dt);
            if (WalksOnNavMesh)
            {
                Walker.Move(velocity * dt);
            }
            else if (Controller == null || advice.Action == AgentAction.Link)
            {
                transform.position += velocity * dt;
            }
            else
            {
                Controller.SimpleMove(velocity);
            }
        }

        internal override void Release()
        {
            Advice = default;
            TakeOver(false);
        }

        /// <summary>Pauses the NavMeshAgent's own path, which it takes up again afterwards.</summary>
        private void TakeOver(bool steers)
        {
            if (steers == isSteering)
            {
                return;
            }
            isSteering = steers;
            if (!WalksOnNavMesh)
            {
                velocity = Controller != null ? Controller.velocity : Vector3.zero;
            }
            else if (steers)
            {
                (wasStopped, velocity) = (Walker.isStopped, Walker.velocity);
                (Walker.isStopped, Walker.velocity) = (true, Vector3.zero);
            }
            else
            {
                (Walker.isStopped, Walker.velocity) = (wasStopped, velocity);
            }
        }
    }
}
