using System;
using System.Runtime.InteropServices;

namespace Sidestep
{
    /// <summary>The size that a struct of the interface begins with.</summary>
    internal static class Layout<T> where T : struct
    {
        public static readonly int Size = Marshal.SizeOf<T>();

        /// <summary>Readies room for the library to fill.</summary>
        public static ref T First(Span<T> room)
        {
            if (!room.IsEmpty)
            {
                MemoryMarshal.Cast<T, int>(room)[0] = Size;
            }
            return ref MemoryMarshal.GetReference(room);
        }

        /// <summary>Writes the size into one struct.</summary>
        public static ref T Sized(ref T value) => ref First(MemoryMarshal.CreateSpan(ref value, 1));
    }
}
