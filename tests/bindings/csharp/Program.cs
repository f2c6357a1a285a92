// csharp-cases CASE FOLDER does what csharp_test.cpp then judges. Most cases print lines of "name: value".

using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Forkpoint;

#pragma warning disable 649 // The structs that are refused are never filled.

namespace Cases {
    static class Program {
        struct Named { public string Name; }
        struct Roster { public int Count; public Named Leader; }
        struct Pointing { public IntPtr Body; }
        struct Doubtful { public int? Target; }

        static int Main(string[] args) {
            int? code = Tally.RunReplay(args[0]);
            if (code != null) return code.Value;
            switch (args[0]) {
                case "abi": Abi(); break;
                case "struct": States.OfStruct(args[1]); break;
                case "writer": States.OfWriter(args[1]); break;
                case "reals": States.OfReals(args[1]); break;
                case "tally": Record(args[1]); break;
                case "garbage": Garbage(args[1]); break;
                case "mistakes": Mistakes(args[1]); break;
                default: return 2;
            }
            return 0;
        }

        static void Say(string name, object value) => Console.WriteLine($"{name}: {value}");

        static void Close(string name, Recorder recorder) => Say(name, $"{recorder.Close()} {recorder.Error}".Trim());

        static void Abi() {
            foreach (Type type in typeof(Native).GetNestedTypes(BindingFlags.NonPublic).Append(typeof(Result))) {
                if (type.IsEnum) {
                    foreach (object value in Enum.GetValues(type)) Say($"{type.Name}.{value}", (int)value);
                } else {
                    Say(type.Name, Marshal.SizeOf(type));
                    foreach (FieldInfo field in type.GetFields())
                        Say($"{type.Name}.{field.Name}", Marshal.OffsetOf(type, field.Name));
                }
            }
        }

        static void Record(string folder) {
            Options options = Tally.Describe();
            options.MatchOptions["level"] = "forêt";
            options.LocalPlayers = new[] { 1 };
            var game = new Tally { Recorder = Recorder.Open($"{folder}/A.fprec", options) };
            for (int frame = 0; frame < 40; ++frame) game.Play(frame);
            game.Observe();
            Say("alarm", game.Recorder.Alarm(30));
            Say("flush", game.Recorder.Flush(60000));
            Say("frame", game.Recorder.Frame);
            Say("version", Recorder.Version ?? "none");
            Close("close", game.Recorder);
            Say("path", game.Recorder.Path);
            Say("after", game.Recorder.Load(0));
        }

        static long Allocated(Action<int> play) {
            for (int frame = 0; frame < 1500; ++frame) play(frame);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 1500; frame < 3000; ++frame) play(frame);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        static void Garbage(string folder) {
            Say("one object", Allocated(frame => GC.KeepAlive(frame == 2000 ? new object() : null)));

            var tally = new Tally { Recorder = Recorder.Open($"{folder}/struct.fprec", Tally.Describe()) };
            Say("struct", Allocated(frame => {
                tally.Play(frame);
                tally.Observe();
                if (tally.Recorder.Status != Result.Ok || tally.Recorder.Frame != frame + 1) throw new Exception();
            }));
            Close("struct closed", tally.Recorder);
            tally.Recorder = Recorder.Off;
            Say("off", Allocated(tally.Play));

            Options options = Archers.Game.Describe();
            options.Offline = true;
            Recorder recorder = Recorder.Open($"{folder}/writer.fprec", options);
            var peer = new Archers.Peer(new Archers.Game(recorder, true), 0);
            Say("writer", Allocated(frame => {
                if (frame >= Archers.Peer.Latency) peer.Receive(new Archers.Input { Shoot = frame % 20 < 10 });
                peer.Step(new Archers.Input { Move = (sbyte)(frame / 10 % 2 * 2 - 1), Shoot = true });
            }));
            Close("writer closed", recorder);
        }

        static void Mistakes(string folder) {
            Action<string, Layout, Action<Recorder>> attempt = (name, layout, calls) => {
                Recorder recorder = States.Open(folder, name, layout);
                calls(recorder);
                Close(name, recorder);
            };
            var roster = new Roster();
            var point = new Point();
            attempt("reference", Layout.Of<Roster>(), recorder => recorder.Save(0, ref roster));
            attempt("pointer", Layout.Of<Pointing>(), recorder => {});
            attempt("nullable", Layout.Of<Doubtful>(), recorder => {});
            attempt("number", Layout.Of<int>(), recorder => {});
            attempt("raw", null, recorder => recorder.Guard(ref roster));
            attempt("other", Layout.Of<Mixed>(), recorder => recorder.Save(0, ref point));
            attempt("input", null, recorder => recorder.Advance(new Named[2]));
            attempt("trace", null, recorder => recorder.Trace("leader", roster));
            attempt("unended", Layout.Json, recorder => recorder.Observe(new StateWriter().BeginList("units")));
            attempt("token", null, recorder => recorder.Load(3));
            Close("again", States.Open(folder, "token", null));
            Close("no path", Recorder.Open(null));
        }
    }
}
