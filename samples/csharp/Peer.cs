// The game's own rollback loop. It knows nothing of Forkpoint.

namespace Archers {
    sealed class Peer {
        /// <summary>The other player's input arrives this many frames late, so no rollback is deeper.</summary>
        public const int Latency = 4;
        const int History = Latency + 1;

        public int Rollbacks { get; private set; }

        readonly Game game;
        readonly int seat;
        // By frame, modulo History: the state before each tick, and the inputs that it ran on.
        readonly World[] saves = new World[History];
        readonly Input[][] inputs = new Input[History][];
        // The other player's newest known input, which is the guess for all later ones.
        Input guess;

        public Peer(Game game, int seat) {
            this.game = game;
            this.seat = seat;
            for (int slot = 0; slot < History; ++slot) {
                saves[slot] = new World();
                inputs[slot] = new Input[Game.Players];
            }
        }

        /// <summary>Takes the other player's input for the tick Latency frames ago, and rolls back if it was guessed
        /// wrong.</summary>
        public void Receive(Input remote) {
            if (remote.Move == guess.Move && remote.Shoot == guess.Shoot) return;
            guess = remote;
            ++Rollbacks;
            int now = game.World.Frame, slot = (now - Latency) % History;
            game.Load(saves[slot], slot);
            while (game.World.Frame < now) RunTick();
        }

        /// <summary>Runs the next tick.</summary>
        public void Step(Input local) {
            inputs[game.World.Frame % History][seat] = local;
            RunTick();
        }

        void RunTick() {
            int slot = game.World.Frame % History;
            inputs[slot][1 - seat] = guess;
            game.Save(saves[slot], slot);
            game.Advance(inputs[slot]);
        }
    }
}
