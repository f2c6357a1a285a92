// A healthy game whose state is a struct. It makes every call of the binding.

using System;
using Forkpoint;

namespace Cases {
    sealed class Tally {
        public struct World {
            public bool Odd;
            public long Sum;
        }

        public struct Input {
            public short Amount;
        }

        public Recorder Recorder;
        public World Live;
        World saved;
        readonly Input[] inputs = new Input[2];
        readonly byte[] shared = new byte[1], context = new byte[1];

        public static Options Describe() =>
            new Options { Game = "tally", State = Layout.Of<World>(), PredictionWindow = 2, Offline = true };

        public void Tick(ReadOnlySpan<Input> given, byte bonus, byte extra) {
            Live.Sum += given[0].Amount * 3 + given[1].Amount + bonus + extra;
            Live.Odd = Live.Sum % 2 != 0;
            Recorder.Trace("größe", Live.Sum);
            Recorder.Event("counted", given[0]);
            Recorder.Draw(bonus, 256);
        }

        public void Observe() {
            Recorder.Observe(ref Live);
            Recorder.Checksum((ulong)Live.Sum);
        }

        /// <summary>Runs a tick on a wrong guess, rolls back, and runs it again.</summary>
        public void Play(int frame) {
            saved = Live;
            Recorder.Save(0, ref saved);
            Recorder.Checksum((ulong)Live.Sum);
            Recorder.Label(1000 + frame);
            Recorder.Confirm(frame);
            Pass(frame, 0);
            Live = saved;
            Recorder.Load(0);
            Pass(frame, (short)(frame % 5));
        }

        void Pass(int frame, short remote) {
            inputs[0].Amount = (short)(frame % 1000);
            inputs[1].Amount = remote;
            shared[0] = (byte)(frame % 7);
            context[0] = 9;
            Recorder.Guard(ref Live);
            Recorder.Advance(inputs, shared, context);
            Tick(inputs, shared[0], context[0]);
            Recorder.Guard(ref Live);
        }

        /// <summary>`flaw` makes it a game that cannot replay.</summary>
        public static int? RunReplay(string flaw) {
            var game = new Tally();
            Replay replay = null;
            Func<Replay, Options> start = given => {
                game.Recorder = replay = given;
                if (flaw == "refuses") replay.Refuse($"{replay.Option("level")} {replay.Option("none") == null} " +
                                                     $"{replay.IsLocal(0)} {replay.IsLocal(1)}");
                return Describe();
            };
            if (flaw == "wide-input") return Replay.Run<World, int>(start, null, null, wide => {}, game.Observe);
            return Replay.Run<World, Input>(
                start, (ref World buffer) => buffer = game.Live, (ref World buffer) => game.Live = buffer,
                given => {
                    if (flaw == "throws") throw new InvalidOperationException("out of arrows");
                    game.Tick(given, replay.Shared[0], replay.Context[0]);
                },
                game.Observe);
        }
    }
}
