using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using static Forkpoint.Native;

namespace Forkpoint {
    /// <summary>Records a game that keeps its own netcode. It is for one thread. No call throws, and those of a frame
    /// allocate nothing. Results may be ignored, since Status and Close repeat the worst fault.</summary>
    public unsafe class Recorder : IDisposable {
        /// <summary>Records nothing, for a game whose recording is switched off.</summary>
        public static readonly Recorder Off = new Recorder(Result.OutOfOrder, "recording is switched off");

        internal IntPtr handle;
        internal Layout layout;
        // What the library cannot tell: a fault that the binding found, or the last word of a closed recorder.
        Result fault;
        string faultText = "";
        byte[] nameBuffer = new byte[64], fileBuffer = new byte[256];

        internal Recorder() {}
        internal Recorder(Result fault, string text) { Fail(fault, text); }

        /// <summary>Creates the file and its folders. A path that ends in a slash is a folder, which gets a new file.
        /// After a failure, even for want of the native library, the recorder ignores all calls and Error says why.
        /// </summary>
        public static Recorder Open(string path, Options options = null) {
            options = options ?? new Options();
            if (options.State?.Flaw != null) return new Recorder(Result.InvalidArgument, options.State.Flaw);
            try {
                using (var pins = new Pins()) {
                    forkpoint_options native = options.ToNative(pins);
                    IntPtr opened;
                    Result result = forkpoint_open(pins.Text(path), &native, &opened);
                    if (result != Result.Ok) return new Recorder(result, Text(forkpoint_last_error()));
                    string made = Text(forkpoint_path(opened));
                    return new Recorder { handle = opened, layout = options.State, Path = made };
                }
            } catch (Exception error) when (IsMissing(error)) {
                return new Recorder(Result.NotFound, WhyMissing(error));
            }
        }

        /// <summary>The native library's version, or null if it cannot be loaded.</summary>
        public static string Version {
            get {
                try {
                    return Text(forkpoint_version());
                } catch (Exception error) when (IsMissing(error)) {
                    return null;
                }
            }
        }

        /// <summary>While it is false, a game need not fill its StateWriter.</summary>
        public bool IsOpen => handle != IntPtr.Zero;
        /// <summary>The file that was made, or "".</summary>
        public string Path { get; private set; } = "";
        /// <summary>The frame that the game stands at, or -1. A replay counts a tick before it runs.</summary>
        public long Frame => IsOpen ? forkpoint_frame(handle) : -1;
        /// <summary>The worst fault so far. Cheap enough to read every frame.</summary>
        public Result Status => IsOpen && fault == Result.Ok ? forkpoint_status(handle) : fault;
        /// <summary>The sentence for Status, or "". Reading it may allocate.</summary>
        public string Error => fault == Result.Ok && Status != Result.Ok ? Text(forkpoint_last_error()) : faultText;

        /// <summary>Completes the recording and waits for the disk. Returns the worst fault.</summary>
        public Result Close() {
            if (!IsOpen) return fault;
            IntPtr closing = handle;
            handle = IntPtr.Zero;
            Result result = forkpoint_close(&closing);
            if (result != Result.Ok) Fail(result, Text(forkpoint_last_error()));
            return fault;
        }

        public void Dispose() => Close();

        /// <summary>The game saved the state that it stands at. The token stands for the buffer: its index will do.
        /// </summary>
        public Result Save<T>(int token, ref T state) where T : struct {
            if (IsState<T>()) return Save(token, BytesOf(ref state));
            Save(token); // A state that is refused must not cost the token, or its load would end the recording.
            return RefuseState<T>();
        }

        public Result Save(int token, StateWriter state) => Save(token, TextOf(state));

        public Result Save(int token, ReadOnlySpan<byte> state = default(ReadOnlySpan<byte>)) {
            fixed (byte* bytes = &MemoryMarshal.GetReference(state))
                return IsOpen ? forkpoint_save(handle, (IntPtr)token, bytes, (UIntPtr)state.Length) : Shut;
        }

        /// <summary>The game went back to that save.</summary>
        public Result Load(int token) => IsOpen ? forkpoint_load(handle, (IntPtr)token) : Shut;

        /// <summary>Call it just before each tick, re-simulated ones too, with one input for each player. `shared` is
        /// compared like input, and `context` is only replayed.</summary>
        public Result Advance<T>(ReadOnlySpan<T> inputs, ReadOnlySpan<byte> shared = default(ReadOnlySpan<byte>),
                                 ReadOnlySpan<byte> context = default(ReadOnlySpan<byte>)) where T : struct {
            if (!IsOpen) return Shut;
            if (!IsPlain<T>()) {
                forkpoint_advance(handle, null); // Ends the recording: without the inputs nothing later can be trusted.
                return RefuseValue<T>();
            }
            ReadOnlySpan<byte> all = MemoryMarshal.AsBytes(inputs);
            fixed (byte* inputBytes = &MemoryMarshal.GetReference(all))
            fixed (byte* sharedBytes = &MemoryMarshal.GetReference(shared))
            fixed (byte* contextBytes = &MemoryMarshal.GetReference(context)) {
                var tick = new forkpoint_tick {
                    struct_size = (UIntPtr)sizeof(forkpoint_tick),
                    inputs = inputBytes,
                    input_size = (UIntPtr)(all.Length / Math.Max(inputs.Length, 1)),
                    players = (UIntPtr)inputs.Length,
                    shared = sharedBytes,
                    shared_size = (UIntPtr)shared.Length,
                    context = contextBytes,
                    context_size = (UIntPtr)context.Length,
                };
                return forkpoint_advance(handle, &tick);
            }
        }

        public Result Advance<T>(Span<T> inputs, ReadOnlySpan<byte> shared = default(ReadOnlySpan<byte>),
                                 ReadOnlySpan<byte> context = default(ReadOnlySpan<byte>)) where T : struct =>
            Advance((ReadOnlySpan<T>)inputs, shared, context);

        public Result Advance<T>(T[] inputs, ReadOnlySpan<byte> shared = default(ReadOnlySpan<byte>),
                                 ReadOnlySpan<byte> context = default(ReadOnlySpan<byte>)) where T : struct =>
            Advance(new ReadOnlySpan<T>(inputs), shared, context);

        /// <summary>Shows the state that the game stands at, where it does not save.</summary>
        public Result Observe<T>(ref T state) where T : struct =>
            IsState<T>() ? Observe(BytesOf(ref state)) : RefuseState<T>();

        public Result Observe(StateWriter state) => Observe(TextOf(state));

        public Result Observe(ReadOnlySpan<byte> state) {
            fixed (byte* bytes = &MemoryMarshal.GetReference(state))
                return IsOpen ? forkpoint_observe(handle, bytes, (UIntPtr)state.Length) : Shut;
        }

        /// <summary>Watches for writes between ticks. Give it the live state just before each Advance, and again as
        /// soon as the tick has run.</summary>
        public Result Guard<T>(ref T state) where T : struct =>
            IsState<T>() ? Guard(BytesOf(ref state)) : RefuseState<T>();

        public Result Guard(StateWriter state) => Guard(TextOf(state));

        public Result Guard(ReadOnlySpan<byte> state) {
            fixed (byte* bytes = &MemoryMarshal.GetReference(state))
                return IsOpen ? forkpoint_guard(handle, bytes, (UIntPtr)state.Length) : Shut;
        }

        /// <summary>The game's own checksum of the state that it stands at.</summary>
        public Result Checksum(ulong checksum) => IsOpen ? forkpoint_checksum(handle, checksum) : Shut;
        /// <summary>The game's own number for the frame that it stands at. It is only displayed.</summary>
        public Result Label(long number) => IsOpen ? forkpoint_label(handle, number) : Shut;
        /// <summary>States up to this one are final, although the prediction window has not passed them.</summary>
        public Result Confirm(long frame) => IsOpen ? forkpoint_confirm(handle, frame) : Shut;
        /// <summary>Marks a desync that the game noticed, and waits up to three seconds for the disk.</summary>
        public Result Alarm(long frame) => IsOpen ? forkpoint_alarm(handle, frame) : Shut;
        /// <summary>Waits until every frame so far is on disk.</summary>
        public Result Flush(uint timeoutMs) => IsOpen ? forkpoint_flush(handle, timeoutMs) : Shut;

        /// <summary>A checkpoint inside the tick. Its value is compared as bytes, so leave padding out.</summary>
        public Result Trace<T>(string name, T value, [CallerFilePath] string file = null,
                               [CallerLineNumber] int line = 0) where T : struct =>
            IsPlain<T>() ? TraceBytes(name, BytesOf(ref value), file, line) : RefuseValue<T>();

        public Result TraceBytes(string name, ReadOnlySpan<byte> value, [CallerFilePath] string file = null,
                                 [CallerLineNumber] int line = 0) {
            if (!IsOpen) return Shut;
            fixed (byte* text = Utf8(name, ref nameBuffer), place = Utf8(file, ref fileBuffer))
            fixed (byte* bytes = &MemoryMarshal.GetReference(value))
                return forkpoint_trace(handle, text, bytes, (UIntPtr)value.Length, place, (uint)line);
        }

        /// <summary>Inside the tick, something happened that every peer should see. Leave padding out.</summary>
        public Result Event<T>(string type, T data, [CallerFilePath] string file = null,
                               [CallerLineNumber] int line = 0) where T : struct =>
            IsPlain<T>() ? EventBytes(type, BytesOf(ref data), file, line) : RefuseValue<T>();

        public Result EventBytes(string type, ReadOnlySpan<byte> data, [CallerFilePath] string file = null,
                                 [CallerLineNumber] int line = 0) {
            if (!IsOpen) return Shut;
            fixed (byte* text = Utf8(type, ref nameBuffer), place = Utf8(file, ref fileBuffer))
            fixed (byte* bytes = &MemoryMarshal.GetReference(data))
                return forkpoint_event(handle, text, bytes, (UIntPtr)data.Length, place, (uint)line);
        }

        /// <summary>The game's generator gave this value, below `bound` if that is not 0.</summary>
        public Result Draw(ulong value, ulong bound = 0, [CallerFilePath] string file = null,
                           [CallerLineNumber] int line = 0) {
            if (!IsOpen) return Shut;
            fixed (byte* place = Utf8(file, ref fileBuffer))
                return forkpoint_draw(handle, value, bound, place, (uint)line);
        }

        /// <summary>The answer of a recorder that is not open.</summary>
        Result Shut => fault == Result.Ok ? Result.OutOfOrder : fault;

        internal virtual void Fail(Result result, string text) {
            if (fault != Result.Ok) return;
            fault = result;
            faultText = text;
        }

        internal static bool IsPlain<T>() => !RuntimeHelpers.IsReferenceOrContainsReferences<T>();
        bool IsState<T>() => layout == null ? IsPlain<T>() : layout.Type == typeof(T);

        // These word only the first fault, so that a mistake in every frame makes no garbage either.
        Result RefuseValue<T>() {
            if (IsOpen && fault == Result.Ok) Fail(Result.InvalidArgument, Layout.WhyNotPlain(typeof(T)));
            return IsOpen ? Result.InvalidArgument : Shut;
        }

        Result RefuseState<T>() {
            if (IsOpen && fault == Result.Ok && layout != null) {
                string expected = layout.Type?.Name ?? "JSON";
                Fail(Result.InvalidArgument, $"the state is of type {typeof(T).Name}, but Options.State is {expected}");
            }
            return RefuseValue<T>();
        }

        internal static ReadOnlySpan<byte> BytesOf<T>(ref T value) where T : struct =>
            MemoryMarshal.AsBytes(MemoryMarshal.CreateReadOnlySpan(ref value, 1));

        static ReadOnlySpan<byte> TextOf(StateWriter state) => state == null ? default(ReadOnlySpan<byte>) : state.Utf8;

        static byte[] Utf8(string text, ref byte[] buffer) {
            if (text == null) return null;
            if (buffer.Length <= 3 * text.Length) buffer = new byte[6 * text.Length];
            buffer[Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
            return buffer;
        }
    }
}
