using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using static Forkpoint.Native;

namespace Forkpoint {
    /// <summary>The game, run by the tools without its netcode. It takes the recorder's place, so the game's calls
    /// stay as they are.</summary>
    public sealed unsafe class Replay : Recorder {
        const string Flag = "--forkpoint-replay";

        public delegate void BufferAction<TSave>(ref TSave buffer);
        public delegate void SpanAction<T>(ReadOnlySpan<T> items);

        forkpoint_tick tick;

        Replay() {}

        /// <summary>Call it first in the program. Without --forkpoint-replay on the command line it does nothing and
        /// returns null. With it, it plays the whole replay and returns the program's exit code.</summary>
        /// <param name="start">Builds the start of the match from Option and IsLocal, with the replay as the game's
        /// recorder. Returns the options that the game records with.</param>
        /// <param name="save">The code that the game really saves with. A buffer is default(TSave), so null for a
        /// class, before its first save. A lockstep game passes null, as for `load`.</param>
        /// <param name="advance">Runs one tick. An exception from it, as from the others, ends the replay.</param>
        /// <param name="observe">Calls Observe on the live state, and Checksum if the game records one.</param>
        /// <param name="adopt">Takes a state from another process, as a late joiner does. Without it `load` does, if
        /// TSave is the struct of Options.State.</param>
        /// <param name="args">In place of the process's command line.</param>
        public static int? Run<TSave, TInput>(Func<Replay, Options> start, BufferAction<TSave> save,
                                              BufferAction<TSave> load, SpanAction<TInput> advance, Action observe,
                                              SpanAction<byte> adopt = null, string[] args = null)
            where TInput : struct {
            args = args ?? Environment.GetCommandLineArgs();
            if (Array.IndexOf(args, Flag) < 0) return null;
            var replay = new Replay();
            try {
                using (var pins = new Pins()) {
                    IntPtr[] argv = args.Prepend("game").Select(word => pins.Text(word ?? "")).ToArray();
                    replay.handle = forkpoint_replay_open(argv.Length, pins.List(argv));
                }
                if (!replay.IsOpen) replay.Fail(Result.InvalidArgument, Text(forkpoint_last_error()));
                if (start == null || advance == null || observe == null)
                    replay.Refuse("Replay.Run needs `start`, `advance` and `observe`");
                if (replay.Status == Result.Ok) replay.Play(start(replay), save, load, advance, observe, adopt);
            } catch (Exception error) when (!replay.IsOpen && IsMissing(error)) {
                replay.Fail(Result.NotFound, WhyMissing(error));
            } catch (Exception error) {
                replay.Refuse($"the game threw {error}"); // An engine would log it and run on until the time limit.
            }
            if (replay.Close() == Result.Ok) return 0;
            Console.Error.WriteLine(replay.Error);
            return 2;
        }

        /// <summary>One of the recorded MatchOptions, or null. It comes from a file, so check it.</summary>
        public string Option(string name) {
            using (var pins = new Pins()) return IsOpen ? Text(forkpoint_replay_option(handle, pins.Text(name))) : null;
        }

        /// <summary>Whether the player is local in the seat to play in. One experiment changes the seat.</summary>
        public bool IsLocal(int player) => IsOpen && forkpoint_replay_is_local(handle, (uint)player) != 0;

        /// <summary>During `advance`: what the tick was recorded with.</summary>
        public ReadOnlySpan<byte> Shared => new ReadOnlySpan<byte>(tick.shared, (int)tick.shared_size);
        public ReadOnlySpan<byte> Context => new ReadOnlySpan<byte>(tick.context, (int)tick.context_size);

        /// <summary>Ends the replay, and tells the user why this program cannot rebuild the match.</summary>
        public void Refuse(string reason) {
            if (!IsOpen) return;
            using (var pins = new Pins()) forkpoint_replay_refuse(handle, pins.Text(reason));
        }

        internal override void Fail(Result result, string text) {
            Refuse(text);
            base.Fail(result, text);
        }

        void Play<TSave, TInput>(Options options, BufferAction<TSave> save, BufferAction<TSave> load,
                                 SpanAction<TInput> advance, Action observe, SpanAction<byte> adopt)
            where TInput : struct {
            options = options ?? new Options();
            layout = options.State;
            string flaw = layout?.Flaw ?? (IsPlain<TInput>() ? null : Layout.WhyNotPlain(typeof(TInput)));
            if (flaw != null) {
                Refuse(flaw);
                return;
            }
            if (adopt == null && load != null && layout?.Type == typeof(TSave)) adopt = state => Load(state, load);
            using (var pins = new Pins()) {
                forkpoint_options native = options.ToNative(pins);
                if (adopt == null) native.loadable = 0;
                forkpoint_replay_begin(handle, &native);
            }

            var slots = new Dictionary<uint, TSave[]>();
            // A game's own code may close its recorder.
            for (forkpoint_step* step; IsOpen && (step = forkpoint_replay_next(handle)) != null;) {
                switch (step->action) {
                    case StepAction.Advance:
                        RunTick(step->tick, advance);
                        break;
                    case StepAction.Observe:
                        observe();
                        break;
                    case StepAction.Save:
                    case StepAction.Load:
                        TSave[] slot;
                        if (!slots.TryGetValue(step->slot, out slot)) slots[step->slot] = slot = new TSave[1];
                        if (save == null || load == null) Refuse("to roll back, Replay.Run needs `save` and `load`");
                        else if (step->action == StepAction.Save) save(ref slot[0]);
                        else load(ref slot[0]);
                        break;
                    case StepAction.Adopt:
                        if (adopt == null) Refuse("to load a recorded state, Replay.Run needs `adopt`");
                        else adopt(new ReadOnlySpan<byte>(step->state, (int)step->state_size));
                        break;
                    default:
                        Refuse("the C# binding is too old for a step of this replay");
                        break;
                }
            }
        }

        void RunTick<TInput>(forkpoint_tick* given, SpanAction<TInput> advance) where TInput : struct {
            TInput one = default(TInput);
            int size = BytesOf(ref one).Length, players = (int)given->players;
            for (int player = 0; player < players; ++player) {
                if (given->input_sizes[player] == (UIntPtr)size) continue;
                Refuse($"a recorded input has {given->input_sizes[player]} bytes, and {typeof(TInput).Name} {size}");
                return;
            }
            tick = *given;
            try {
                advance(MemoryMarshal.Cast<byte, TInput>(new ReadOnlySpan<byte>(given->inputs, players * size)));
            } finally {
                tick = default(forkpoint_tick);
            }
        }

        void Load<TSave>(ReadOnlySpan<byte> state, BufferAction<TSave> load) {
            if (state.Length == layout.Size) load(ref ((TSave[])layout.Read(state))[0]);
            else Refuse($"the recorded state has {state.Length} bytes, and {layout.Type.Name} {layout.Size}");
        }
    }
}
