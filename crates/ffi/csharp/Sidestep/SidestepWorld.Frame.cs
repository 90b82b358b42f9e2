using System;
using static System.Runtime.InteropServices.MemoryMarshal;
using static Sidestep.Native;

namespace Sidestep
{
    // Adding, observing and removing things, and reading what they should do.
    public sealed partial class SidestepWorld
    {
        private AgentEvent[] events = new AgentEvent[256];

        /// <summary>Adds an agent. A team hears its members' warnings.</summary>
        public Id AddAgent(Id profile, in Observation body, uint team = 0)
        {
            Id id = default;
            Check(sidestep_add_agents(handle, profile.Bits, team, body, 1, ref id));
            return id;
        }

        /// <summary>Adds agents, and fills <paramref name="ids"/>.</summary>
        public void AddAgents(Id profile, ReadOnlySpan<Observation> bodies, Span<Id> ids, uint team = 0) =>
            Check(sidestep_add_agents(handle, profile.Bits, team, GetReference(bodies), SameLength(bodies.Length, ids.Length), ref GetReference(ids)));

        /// <summary>Adds a player, for agents to chase.</summary>
        public Id AddPlayer(in Observation body)
        {
            Id id = default;
            Check(sidestep_add_players(handle, body, 1, ref id));
            return id;
        }

        /// <summary>Adds a projectile or a vehicle. Remove a vehicle when it is gone; a spent projectile removes itself.</summary>
        public Id AddThreat(Id kind, in Observation body, uint? team = null)
        {
            Id id = default;
            Check(sidestep_add_threats(handle, kind.Bits, team ?? NoTeam, body, 1, ref id));
            return id;
        }

        /// <summary>Adds threats of one kind, and fills <paramref name="ids"/>.</summary>
        public void AddThreats(Id kind, ReadOnlySpan<Observation> bodies, Span<Id> ids, uint? team = null) =>
            Check(sidestep_add_threats(handle, kind.Bits, team ?? NoTeam, GetReference(bodies), SameLength(bodies.Length, ids.Length), ref GetReference(ids)));

        /// <summary>Adds fire, gas or a telegraphed attack as a threat.</summary>
        public Id AddArea(Area area, uint? team = null)
        {
            Id id = default;
            Check(sidestep_add_areas(handle, team ?? NoTeam, Layout<Area>.Sized(ref area), 1, ref id));
            return id;
        }

        /// <summary>Reports how an agent, a player or a threat moves.</summary>
        public void Observe(Id thing, in Observation body) => Check(sidestep_observe(handle, thing, body, 1));

        /// <summary>Reports how many things move, in one native call.</summary>
        public void Observe(ReadOnlySpan<Id> things, ReadOnlySpan<Observation> bodies) =>
            Check(sidestep_observe(handle, GetReference(things), GetReference(bodies), SameLength(things.Length, bodies.Length)));

        /// <summary>Removes an agent, a player or a threat.</summary>
        public void Remove(Id thing) => Check(sidestep_remove(handle, thing, 1));

        /// <summary>Removes many things, in one native call.</summary>
        public void Remove(ReadOnlySpan<Id> things) => Check(sidestep_remove(handle, GetReference(things), (nuint)things.Length));

        /// <summary>Moves the clock on by <paramref name="dt"/> seconds, and renews all advice.</summary>
        public void Update(float dt) => Check(sidestep_update(handle, dt));

        /// <summary>Sets the work that each update may do, in units of about 1,000 instructions. Null defers nothing.</summary>
        public void SetBudget(uint? units) => Check(sidestep_set_budget(handle, units ?? uint.MaxValue));

        /// <summary>What the last update did, and what it had to put off.</summary>
        public Stats GetStats()
        {
            Stats stats = default;
            Check(sidestep_stats(handle, ref Layout<Stats>.Sized(ref stats)));
            return stats;
        }

        /// <summary>How an agent should move now.</summary>
        public Advice GetAdvice(Id agent)
        {
            Advice advice = default;
            Check(sidestep_advice(handle, agent, 1, ref Layout<Advice>.Sized(ref advice)));
            return advice;
        }

        /// <summary>Fills <paramref name="advice"/> for many agents, in one native call.</summary>
        public void GetAdvice(ReadOnlySpan<Id> agents, Span<Advice> advice) =>
            Check(sidestep_advice(handle, GetReference(agents), SameLength(agents.Length, advice.Length), ref Layout<Advice>.First(advice)));

        /// <summary>What happened in the last update.</summary>
        public ReadOnlySpan<AgentEvent> GetEvents()
        {
            nuint count;
            while (Grew(sidestep_events(handle, ref Layout<AgentEvent>.First(events), (nuint)events.Length, out count), ref events, count)) { }
            return events.AsSpan(0, (int)count);
        }
    }
}
