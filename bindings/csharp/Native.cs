// forkpoint.h, name for name. Every type here is blittable, so no call marshals or allocates.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

#pragma warning disable 649 // Some members are set only by the library, and some by nobody.

namespace Forkpoint {
    internal static unsafe class Native {
        const string Library = "forkpoint_c";
        const CallingConvention C = CallingConvention.Cdecl;

        internal enum Kind { Bool = 1, Int = 2, Uint = 3, Float = 4, Bytes = 7, Struct = 8, Local = 10, Padding = 11 }
        internal enum StepAction { Save = 1, Load = 2, Advance = 3, Observe = 4, Adopt = 5 }

        internal struct forkpoint_enumerator {
            public IntPtr name;
            public long value;
        }

        internal struct forkpoint_field {
            public IntPtr name;
            public Kind kind;
            public UIntPtr offset, size, count, stride;
            public IntPtr live_count, fields, selector;
            public long when;
            public uint fraction_bits;
            public IntPtr key;
            public uint bits, first_bit;
            public IntPtr enumerators, address;
            public UIntPtr link;
            public IntPtr walk;
        }

        internal struct forkpoint_pair {
            public IntPtr name, value;
        }

        internal struct forkpoint_options {
            public UIntPtr struct_size, field_size;
            public IntPtr game, peer, match_id, game_version, build_id, content, options, local_players;
            public UIntPtr local_player_count;
            public int tick_rate, prediction_window;
            public long first_frame;
            public IntPtr layout;
            public UIntPtr state_size;
            public int json, state_complete, loadable, light, offline, overwrite;
            public IntPtr source_root, compiler, standard_library, type, language;
            public ulong max_bytes, max_folder_bytes;
            public IntPtr arithmetic;
        }

        internal struct forkpoint_tick {
            public UIntPtr struct_size;
            public byte* inputs;
            public UIntPtr input_size, players;
            public UIntPtr* input_sizes;
            public byte* shared;
            public UIntPtr shared_size;
            public byte* context;
            public UIntPtr context_size;
        }

        internal struct forkpoint_step {
            public StepAction action;
            public uint slot;
            public long frame;
            public forkpoint_tick* tick;
            public byte* state;
            public UIntPtr state_size;
        }

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr forkpoint_version();
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr forkpoint_last_error();
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_open(IntPtr path, forkpoint_options* options, IntPtr* recorder);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_close(IntPtr* recorder);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr forkpoint_path(IntPtr recorder);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_status(IntPtr recorder);
        [DllImport(Library, CallingConvention = C)]
        internal static extern long forkpoint_frame(IntPtr recorder);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_save(IntPtr recorder, IntPtr token, byte* state, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_load(IntPtr recorder, IntPtr token);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_advance(IntPtr recorder, forkpoint_tick* tick);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_observe(IntPtr recorder, byte* state, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_guard(IntPtr recorder, byte* state, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_checksum(IntPtr recorder, ulong checksum);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_label(IntPtr recorder, long number);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_confirm(IntPtr recorder, long frame);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_alarm(IntPtr recorder, long frame);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_flush(IntPtr recorder, uint timeout_ms);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_trace(
            IntPtr recorder, byte* name, byte* value, UIntPtr size, byte* file, uint line);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_event(
            IntPtr recorder, byte* type, byte* data, UIntPtr size, byte* file, uint line);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_draw(IntPtr recorder, ulong value, ulong bound, byte* file, uint line);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr forkpoint_replay_open(int argc, IntPtr argv);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr forkpoint_replay_option(IntPtr replay, IntPtr name);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int forkpoint_replay_is_local(IntPtr replay, uint player);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Result forkpoint_replay_begin(IntPtr replay, forkpoint_options* options);
        [DllImport(Library, CallingConvention = C)]
        internal static extern forkpoint_step* forkpoint_replay_next(IntPtr replay);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void forkpoint_replay_refuse(IntPtr replay, IntPtr reason);

        internal static string Text(IntPtr utf8) => utf8 == IntPtr.Zero ? null : Marshal.PtrToStringUTF8(utf8);

        /// <summary>Whether a call threw because there is no library that this process can use.</summary>
        internal static bool IsMissing(Exception error) =>
            error is DllNotFoundException || error is EntryPointNotFoundException || error is BadImageFormatException;

        internal static string WhyMissing(Exception error) =>
            $"the native library {Library} could not be loaded ({error.GetType().Name}: {error.Message})";
    }

    /// <summary>Holds the strings and lists of one call still.</summary>
    internal sealed class Pins : IDisposable {
        readonly List<GCHandle> handles = new List<GCHandle>();

        public IntPtr Text(string text) =>
            text == null ? IntPtr.Zero : List(System.Text.Encoding.UTF8.GetBytes(text));

        /// <summary>The items, and one of zeros after them.</summary>
        public IntPtr List<T>(IEnumerable<T> items) where T : struct {
            GCHandle handle = GCHandle.Alloc(new List<T>(items) { default(T) }.ToArray(), GCHandleType.Pinned);
            handles.Add(handle);
            return handle.AddrOfPinnedObject();
        }

        public void Dispose() {
            foreach (GCHandle handle in handles) handle.Free();
        }
    }
}
