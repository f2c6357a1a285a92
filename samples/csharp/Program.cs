using System;
using Forkpoint;

namespace Archers {
    static class Program {
        const string Help = @"A game in C# with its own rollback loop, and one variable that it forgets to save.
Usage: mono archers.exe --out DIR [OPTIONS]

  --out DIR    Record two peers into DIR/A.fprec and DIR/B.fprec
  --frames N   How many ticks to play (default 600)
  --fixed      Save the variable, so that the peers agree
  --force      Replace existing recordings
  --version    Show the version
  --help       Show this text

Example:
  mono archers.exe --out match
  forkpoint diff match/A.fprec match/B.fprec --game ""mono archers.exe""";

        static string folder;
        static int frames = 600;
        static bool isFixed, force;

        static int Main(string[] args) => RunReplay() ?? Parse(args) ?? Play(0) ?? Play(1) ?? 0;

        static int? RunReplay() {
            Game game = null;
            return Replay.Run<World, Input>(
                start: replay => {
                    game = new Game(replay, replay.Option("fixed") == "yes");
                    return Game.Describe();
                },
                save: (ref World buffer) => game.Save(buffer = buffer ?? new World(), 0),
                load: (ref World buffer) => game.Load(buffer, 0),
                advance: inputs => game.Advance(inputs),
                observe: () => game.Observe());
        }

        /// <summary>Returns the exit code if the program is done, as Play does.</summary>
        static int? Parse(string[] args) {
            for (int i = 0; i < args.Length; ++i) {
                string flag = args[i];
                if (flag == "--help" || flag == "-h" || flag == "--version") {
                    Console.WriteLine(flag == "--version" ? $"archers {Recorder.Version}" : Help);
                    return 0;
                } else if (flag == "--fixed") {
                    isFixed = true;
                } else if (flag == "--force") {
                    force = true;
                } else if (flag == "--out" && i + 1 < args.Length) {
                    folder = args[++i];
                } else if (flag == "--frames" && i + 1 < args.Length) {
                    if (!int.TryParse(args[++i], out frames) || frames < 1 || frames > 100000000)
                        return Fail($"--frames needs a number from 1 to 100000000, not {args[i]}");
                } else {
                    return Fail($"see --help; this option is unknown or lacks its value: {flag}");
                }
            }
            if (string.IsNullOrEmpty(folder)) return Fail("say where to record with --out DIR; see --help");
            return null;
        }

        /// <summary>The inputs are scripted, so the peers need not run at the same time.</summary>
        static int? Play(int seat) {
            Options options = Game.Describe();
            options.Peer = seat == 0 ? "A" : "B";
            options.MatchOptions["fixed"] = isFixed ? "yes" : "no";
            options.LocalPlayers = new[] { seat };
            options.PredictionWindow = Peer.Latency;
            options.Offline = true; // This match is not played in real time.
            options.Overwrite = force;

            string path = $"{folder}/{options.Peer}.fprec";
            Recorder recorder = Recorder.Open(path, options);
            if (recorder.Status == Result.AlreadyExists)
                return Fail($"{path}: the file exists; choose another folder, or pass --force");

            var game = new Game(recorder, isFixed);
            var peer = new Peer(game, seat);
            for (int frame = 0; frame < frames; ++frame) {
                if (frame >= Peer.Latency) peer.Receive(Script(1 - seat, frame - Peer.Latency));
                peer.Step(Script(seat, frame));
            }
            Archer[] archers = game.World.Archers;
            Console.WriteLine($"{options.Peer}: {frames} frames, {peer.Rollbacks} rollbacks, " +
                              $"wounds {archers[0].Wounds} and {archers[1].Wounds}");
            if (recorder.Close() != Result.Ok) return Fail(recorder.Error);
            return null;
        }

        /// <summary>Each player turns round every 70 frames, and shoots in a rhythm of its own. The bug shows only when
        /// the rhythms meet, and one player's press rolls the other's shot back.</summary>
        static Input Script(int player, int frame) {
            int time = frame + 31 * player, beat = time % (53 - 12 * player);
            return new Input { Move = (sbyte)(time / 70 % 2 == 0 ? 1 : -1), Shoot = beat >= 34 && beat < 39 };
        }

        static int Fail(string message) {
            Console.Error.WriteLine($"archers: {message}");
            return 2;
        }
    }
}
