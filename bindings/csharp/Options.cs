using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using static Forkpoint.Native;

namespace Forkpoint {
    /// <summary>What a recording says of its match. Any member may be null. Never put a user name, host name or
    /// address here.</summary>
    public sealed class Options {
        /// <summary>Must match between peers.</summary>
        public string Game;
        /// <summary>Names the track. The default is the file's name.</summary>
        public string Peer;
        /// <summary>Recordings of different matches are not compared.</summary>
        public string MatchId;
        /// <summary>Evidence only.</summary>
        public string GameVersion;
        /// <summary>By default it stands for the assembly that made these options.</summary>
        public string BuildId;
        /// <summary>Hashes or versions of content. Must match between peers.</summary>
        public Dictionary<string, string> Content = new Dictionary<string, string>();
        /// <summary>What a replay needs back to rebuild the start: level, seed, rules.</summary>
        public Dictionary<string, string> MatchOptions = new Dictionary<string, string>();
        /// <summary>Whose input comes from this machine.</summary>
        public int[] LocalPlayers;
        /// <summary>Ticks a second, or 0 if unknown.</summary>
        public int TickRate;
        /// <summary>The deepest that the game ever rolls back: 0 for lockstep, at most 480.</summary>
        public int PredictionWindow = 32;
        /// <summary>For a late joiner: the number of the state that it was given.</summary>
        public long FirstFrame;

        /// <summary>Layout.Of for a struct, or Layout.Json. Without it, states are compared by offset.</summary>
        public Layout State;
        /// <summary>Declares that the compared state holds everything that a tick reads.</summary>
        public bool StateComplete;
        /// <summary>Clear it if a state means nothing in another process.</summary>
        public bool Loadable = true;

        /// <summary>Keep states and in-tick records only every 30 seconds and around an alarm.</summary>
        public bool Light;
        /// <summary>When the disk falls behind, wait, and do not leave a gap.</summary>
        public bool Offline;
        /// <summary>An existing file may be replaced, unless it is still being written.</summary>
        public bool Overwrite;
        /// <summary>Source lines are stored relative to this folder.</summary>
        public string SourceRoot;
        /// <summary>The file's budget, or 0 for none. The oldest states are thinned to keep to it.</summary>
        public ulong MaxBytes = 100000000;
        /// <summary>The budget of this game's recordings in a folder, or 0 for none. Old ones are deleted.</summary>
        public ulong MaxFolderBytes;

        [MethodImpl(MethodImplOptions.NoInlining)]
        public Options() {
            try {
                BuildId = Assembly.GetCallingAssembly().ManifestModule.ModuleVersionId.ToString();
            } catch (NotSupportedException) {
                // Code that was compiled ahead of time has the linker's build id.
            }
        }

        internal unsafe forkpoint_options ToNative(Pins pins) {
            int[] players = LocalPlayers ?? Array.Empty<int>();
            return new forkpoint_options {
                struct_size = (UIntPtr)sizeof(forkpoint_options),
                field_size = (UIntPtr)sizeof(forkpoint_field),
                game = pins.Text(Game),
                peer = pins.Text(Peer),
                match_id = pins.Text(MatchId),
                game_version = pins.Text(GameVersion),
                build_id = pins.Text(BuildId),
                content = Pairs(pins, Content),
                options = Pairs(pins, MatchOptions),
                local_players = pins.List(players),
                local_player_count = (UIntPtr)players.Length,
                tick_rate = TickRate,
                prediction_window = PredictionWindow,
                first_frame = FirstFrame,
                layout = State?.ToNative(pins) ?? IntPtr.Zero,
                state_size = (UIntPtr)(State?.Size ?? 0),
                json = State == Layout.Json ? 1 : 0,
                state_complete = StateComplete ? 1 : 0,
                loadable = Loadable ? 1 : 0,
                light = Light ? 1 : 0,
                offline = Offline ? 1 : 0,
                overwrite = Overwrite ? 1 : 0,
                source_root = pins.Text(SourceRoot),
                language = pins.Text("C#"),
                max_bytes = MaxBytes,
                max_folder_bytes = MaxFolderBytes,
            };
        }

        static IntPtr Pairs(Pins pins, Dictionary<string, string> pairs) {
            if (pairs == null) return IntPtr.Zero;
            return pins.List(pairs.Select(
                pair => new forkpoint_pair { name = pins.Text(pair.Key), value = pins.Text(pair.Value) }));
        }
    }
}
