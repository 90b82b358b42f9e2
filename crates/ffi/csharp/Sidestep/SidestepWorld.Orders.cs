using System;
using static System.Runtime.InteropServices.MemoryMarshal;
using static Sidestep.Native;

namespace Sidestep
{
    // Orders, and the ways in which a game answers back.
    public sealed partial class SidestepWorld
    {
        /// <summary>Orders an agent to a place. Repeating it changes nothing.</summary>
        public void GoTo(Id agent, Vec3 place) => Check(sidestep_go_to(handle, agent.Bits, place));

        /// <summary>Has the game's own path watched; <see cref="Advice.Path"/> answers. Call it only when the path changes.</summary>
        public void Follow(Id agent, ReadOnlySpan<Vec3> path, float speed) =>
            Check(sidestep_follow(handle, agent.Bits, GetReference(path), (nuint)path.Length, speed));

        /// <summary>Orders an agent to cut a player off.</summary>
        public void Chase(Id agent, Id player) => Check(sidestep_chase(handle, agent.Bits, player.Bits));

        /// <summary>Takes back an agent's order.</summary>
        public void CancelOrder(Id agent) => Check(sidestep_cancel_order(handle, agent.Bits));

        /// <summary>Turns down an agent's advice: it ignores the threat that it was about, or drops its order.</summary>
        public void Decline(Id agent) => Check(sidestep_decline(handle, agent.Bits));

        /// <summary>Caps an agent's speed. Null lifts the cap.</summary>
        public void LimitSpeed(Id agent, float? limit) => Check(sidestep_limit_speed(handle, agent.Bits, limit ?? float.PositiveInfinity));

        /// <summary>Gives an agent no advice for a while, as when it is stunned. 0 frees it.</summary>
        public void SetBusy(Id agent, float seconds) => Check(sidestep_set_busy(handle, agent.Bits, seconds));

        /// <summary>Gives an agent another profile.</summary>
        public void SetProfile(Id agent, Id profile) => Check(sidestep_set_profile(handle, agent.Bits, profile.Bits));

        /// <summary>Sets a number, such as health, that the agent's profile can read.</summary>
        public void SetFact(Id agent, string name, float value) => Check(sidestep_set_fact(handle, agent.Bits, name, value));

        /// <summary>Says whether an agent with <c>perception: Game</c> knows of a threat.</summary>
        public void SetNoticed(Id agent, Id threat, bool noticed) => Check(sidestep_set_noticed(handle, agent.Bits, threat.Bits, noticed ? 1u : 0));

        /// <summary>Says whether an agent with <c>perception: Game</c> sees the player that it chases.</summary>
        public void SetPlayerSeen(Id agent, bool seen) => Check(sidestep_set_player_seen(handle, agent.Bits, seen ? 1u : 0));

        /// <summary>Names the places that a player is likely to head for.</summary>
        public void SetPlayerGoals(Id player, ReadOnlySpan<Vec3> goals) =>
            Check(sidestep_set_player_goals(handle, player.Bits, GetReference(goals), (nuint)goals.Length));
    }
}
