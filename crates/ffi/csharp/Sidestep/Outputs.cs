// The library fills these fields.
#pragma warning disable CS0649

namespace Sidestep
{
    /// <summary>How an agent should move on this frame. Velocity is the one to accelerate toward.</summary>
    public readonly struct Advice
    {
        internal readonly int Size;
        public readonly AgentAction Action;
        public readonly Behavior Behavior;
        public readonly Outcome Outcome;
        public readonly PathAnswer Path;
        public readonly uint ActionId;
        public readonly Id Threat;
        public readonly Vec3 Velocity, Destination, Facing;
        public readonly float Yaw, LeaveIn, Urgency, ActionAge;
        public readonly int MoveIndex;
    }

    /// <summary>Something that happened in the last update. About is the threat or the player.</summary>
    public readonly struct AgentEvent
    {
        internal readonly int Size;
        public readonly EventKind Kind;
        public readonly Id Agent, About;
    }

    /// <summary>What the last update did, and what it had to put off. Work is in the budget's units.</summary>
    public readonly struct Stats
    {
        internal readonly int Size;
        public readonly uint Work, Forecasts, Stamps, Plans, DeferredThreats, DeferredAgents;
        public readonly float LongestWait;
    }

    /// <summary>Something that the library believes or intends. A circle's Width is its diameter.</summary>
    public readonly struct DebugShape
    {
        internal readonly int Size;
        public readonly ShapeKind Kind;
        public readonly Id Thing;
        public readonly Meaning Meaning;
        public readonly Vec3 Position, End;
        public readonly float Width, Length, Yaw, From, Until, Damage;
        internal readonly uint Reserved;
    }

    /// <summary>A threat that reaches a body. If there is none, Threat is none.</summary>
    public readonly struct Danger
    {
        internal readonly int Size;
        public readonly float Time;
        public readonly Id Threat;
        public readonly Vec3 Position;
        public readonly float Damage;
    }

    /// <summary>Where and when a projectile goes off, if it does.</summary>
    public readonly struct Arc
    {
        internal readonly int Size;
        private readonly uint explodes;
        public readonly Vec3 Position;
        public readonly float Time, Spread;
        public readonly int Bounces;

        public bool Explodes => explodes != 0;
    }

    /// <summary>Where and when a hunter expects to meet its target.</summary>
    public readonly struct Intercept
    {
        internal readonly int Size;
        private readonly uint found, inTime;
        public readonly Vec3 Position;
        public readonly float Time;

        /// <summary>Whether the hunter has a way there.</summary>
        public bool Found => found != 0;

        /// <summary>Whether it is there first. If not, this is where it comes closest.</summary>
        public bool InTime => inTime != 0;
    }
}
