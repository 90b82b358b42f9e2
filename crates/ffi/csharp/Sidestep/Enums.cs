// Later versions may add values, so give every switch a default.
namespace Sidestep
{
    /// <summary>How a call ended.</summary>
    public enum Status { Ok, More, Invalid, Unknown, Limit, File, Panic }

    /// <summary>A game's axes, unit, forward direction and winding.</summary>
    public enum Coordinates { YUp, ZUp, Bevy, Godot, Unity, Unreal, Xy, XyDown }

    /// <summary>The order of a triangle's corners on the screen, seen from outside.</summary>
    public enum Winding { Usual, Clockwise, Counterclockwise }

    /// <summary>What fills one square of a tile map.</summary>
    public enum TileKind : byte { Floor, Wall, Pit }

    /// <summary>The outline of an <see cref="Area"/>.</summary>
    public enum AreaShape { Circle, Box, Cone, Line }

    /// <summary>What to animate. With None there is no advice, and the game's own AI carries on.</summary>
    public enum AgentAction { None, Run, Wait, Hold, Crouch, Freeze, Move, Link }

    /// <summary>Why an agent moves.</summary>
    public enum Behavior { None, Dodge, FleeVehicle, InterceptPlayer, Travel, Custom, StepAside, TakePosition, Throw }

    /// <summary>How an agent's planning ended.</summary>
    public enum Outcome { None, Safe, LeastHarm, NoRoute, OffGrid, Deferred, Uncertain, Blocked }

    /// <summary>The answer to <see cref="SidestepWorld.Follow"/>.</summary>
    public enum PathAnswer { None, Go, Wait, Detour }

    /// <summary>What happened to an agent.</summary>
    public enum EventKind { ThreatNoticed, Shouted, DodgeBegun, DodgeEnded, Trapped, PlayerReached, GaveUp, Arrived, Blocked, PositionTaken, PositionLost, NoPosition, PositionsFound, ThrowBegun, Threw, NoThrow, PlayerLost, PlayerFound, GuardsExit, AmbushSet, AmbushSprung, AmbushDropped }

    /// <summary>What to draw.</summary>
    public enum ShapeKind { Segment, Circle, Rectangle }

    /// <summary>What a <see cref="DebugShape"/> stands for.</summary>
    public enum Meaning { Danger, Arc, Bounce, Blast, Spread, Sweep, PlayerForecast, Route, Wait, Refuge, Destination, Meeting, Obstacle, Blockage, Fire, Aim, Position, Enemy, Target, Score }

    [System.Flags]
    internal enum Given { Velocity = 1, Rotation = 2, Spin = 4, Fuse = 8 }
}
