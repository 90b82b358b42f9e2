#nullable enable
using System;
using static System.Runtime.InteropServices.MemoryMarshal;
using static Sidestep.Native;

namespace Sidestep
{
    // More comfortable forms of the calls in SidestepWorld.g.cs: for one thing, or with defaults.
    public sealed partial class SidestepWorld
    {
        /// <summary>Adds an agent. A team hears its members' warnings.</summary>
        public Id AddAgent(Id profile, in Observation body, uint team = 0)
        {
            Id id = default;
            AddAgents(profile, stackalloc[] { body }, CreateSpan(ref id, 1), team);
            return id;
        }

        /// <summary>Adds a player, for agents to chase.</summary>
        public Id AddPlayer(in Observation body)
        {
            Id id = default;
            AddPlayers(stackalloc[] { body }, CreateSpan(ref id, 1));
            return id;
        }

        /// <summary>Adds a projectile or a vehicle. Remove a vehicle when it is gone; a spent projectile removes itself.</summary>
        public Id AddThreat(Id kind, in Observation body, uint? team = null)
        {
            Id id = default;
            AddThreats(kind, stackalloc[] { body }, CreateSpan(ref id, 1), team);
            return id;
        }

        /// <summary>Adds fire, gas or a telegraphed attack as a threat.</summary>
        public Id AddArea(Area area, uint? team = null)
        {
            Id id = default;
            AddAreas(CreateSpan(ref area, 1), CreateSpan(ref id, 1), team);
            return id;
        }

        /// <summary>Reports how an agent, a player or a threat moves.</summary>
        public void Observe(Id thing, in Observation body) => Observe(CreateSpan(ref thing, 1), stackalloc[] { body });

        /// <summary>Removes an agent, a player or a threat.</summary>
        public void Remove(Id thing) => Remove(CreateSpan(ref thing, 1));

        /// <summary>How an agent should move now.</summary>
        public Advice GetAdvice(Id agent)
        {
            Advice advice = default;
            GetAdvice(CreateSpan(ref agent, 1), CreateSpan(ref advice, 1));
            return advice;
        }

        /// <summary>Sets the work that each update may do, in units of about 1,000 instructions. Null defers nothing.</summary>
        public void SetBudget(uint? units) => Check(sidestep_set_budget(handle, units ?? uint.MaxValue));

        /// <summary>Caps an agent's speed. Null lifts the cap.</summary>
        public void LimitSpeed(Id agent, float? limit) => Check(sidestep_limit_speed(handle, agent.Bits, limit ?? float.PositiveInfinity));

        /// <summary>Begins a recording for <c>sidestep view</c>. With no path it is kept in memory, for GetRecording.</summary>
        public void StartRecording(string? path, int maxBytes = 16 << 20) => Check(sidestep_record_start(handle, path, Unsigned(maxBytes, nameof(maxBytes))));

        /// <summary>Ends the recording.</summary>
        public void StopRecording() => Check(sidestep_record_stop(handle));
    }
}
