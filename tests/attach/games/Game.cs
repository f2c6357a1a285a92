// Two runners and a rollback loop. FAULT names the bug. The manual's replay takes the place of the comment in Program.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

struct Input { public int buttons; }
struct Runner { public int id, x, score; }

class World {
    public int frame;
    public Runner[] runners;
    public World Copy() => new World { frame = frame, runners = (Runner[])runners.Clone() };
}

class Game {
    readonly StreamWriter log = new StreamWriter(Environment.GetEnvironmentVariable("FORKPOINT_LOG") ?? "A.jsonl") { AutoFlush = true };
    World world;
    bool forgets;
    int streak;

    public void Start(Dictionary<string, string> options, int[] local_players) {
        log.WriteLine(JsonConvert.SerializeObject(new { forkpoint = 1, peer = "P" + local_players[0], prediction_window = 8, options, local_players }));
        world = new World { runners = new[] { new Runner { id = 1 }, new Runner { id = 2, x = 5 } } };
        forgets = options["fault"] == "unsaved";
    }

    public void Advance(Input[] inputs) {
        log.WriteLine(JsonConvert.SerializeObject(new { world.frame, state = world, inputs }));
        for (int player = 0; player < 2; ++player) {
            world.runners[player].x += inputs[player].buttons;
            if (inputs[player].buttons == 3) world.runners[player].score += forgets ? ++streak : 1;
        }
        ++world.frame;
    }

    public World Save() => world.Copy();
    public void Load(World saved) => world = saved.Copy();
}

static class Program {
    // REPLAY

    static int Pressed(int player, int frame) => frame < 0 ? 0 : (frame + 9 * player) / (11 + 6 * player) % 4;

    static void Main() {
        var game = new Game();
        if (Replay(game)) return;
        int local = int.Parse(Environment.GetEnvironmentVariable("SEAT"));
        var saves = new World[120];
        game.Start(new Dictionary<string, string> { ["fault"] = Environment.GetEnvironmentVariable("FAULT") }, new[] { local });
        for (int now = 0; now < 120; ++now) {
            bool wrong = Pressed(1 - local, now - 3) != Pressed(1 - local, now - 4);
            if (wrong) game.Load(saves[now - 3]);
            for (int tick = wrong ? now - 3 : now; tick <= now; ++tick) {
                saves[tick] = game.Save();
                game.Advance(new[] { 0, 1 }.Select(p => new Input { buttons = Pressed(p, p == local ? tick : Math.Min(tick, now - 3)) }).ToArray());
            }
        }
    }
}
