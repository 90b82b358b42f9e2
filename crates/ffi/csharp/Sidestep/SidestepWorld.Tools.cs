using System;
using System.Text;
using static Sidestep.Native;

namespace Sidestep
{
    // Seeing why: reasons, shapes and recordings.
    public sealed partial class SidestepWorld
    {
        private DebugShape[] shapes = new DebugShape[1];

        /// <summary>Says in a sentence why an agent did or did not react to a threat.</summary>
        public string Explain(Id agent, Id threat)
        {
            var text = new byte[256];
            nuint count;
            while (Grew(sidestep_explain(handle, agent.Bits, threat.Bits, ref text[0], (nuint)text.Length, out count), ref text, count)) { }
            return Encoding.UTF8.GetString(text, 0, (int)count - 1);
        }

        /// <summary>Stops or resumes learning physics and spreads. What has been learned stays in use.</summary>
        public void SetLearning(bool learning) => Check(sidestep_set_learning(handle, learning ? 1u : 0));

        /// <summary>The text of a threat kind's file, with what has been learned of a live threat's kind.</summary>
        public string GetLearnedKind(Id threat)
        {
            var text = new byte[1024];
            nuint count;
            while (Grew(sidestep_learned_kind(handle, threat.Bits, ref text[0], (nuint)text.Length, out count), ref text, count)) { }
            return Encoding.UTF8.GetString(text, 0, (int)count - 1);
        }

        /// <summary>Shapes that show the danger, the forecasts and the routes. It takes far longer than an update.</summary>
        public ReadOnlySpan<DebugShape> GetDebugShapes()
        {
            nuint count;
            while (Grew(sidestep_debug_shapes(handle, ref Layout<DebugShape>.First(shapes), (nuint)shapes.Length, out count), ref shapes, count)) { }
            return shapes.AsSpan(0, (int)count);
        }

        /// <summary>Begins a recording for <c>sidestep view</c>.</summary>
        public void StartRecording(string path, int maxBytes = 16 << 20) => Check(sidestep_record_start(handle, path, Unsigned(maxBytes, nameof(maxBytes))));

        /// <summary>Records the last update. Like the next two, it does nothing unless a recording has begun.</summary>
        public void RecordFrame() => Check(sidestep_record_frame(handle));

        /// <summary>Gives a thing the name that the replay shows.</summary>
        public void RecordName(Id thing, string name) => Check(sidestep_record_name(handle, thing.Bits, name));

        /// <summary>Notes that the game dealt damage to an agent.</summary>
        public void RecordHurt(Id agent, Id threat, float damage) => Check(sidestep_record_hurt(handle, agent.Bits, threat.Bits, damage));

        /// <summary>Ends the recording.</summary>
        public void StopRecording() => Check(sidestep_record_stop(handle));
    }
}
