// Two archers on a line shoot at each other. Every third arrow that an archer looses is a burning one.

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Forkpoint;

namespace Archers {
    struct Input {
        public sbyte Move;
        public bool Shoot;
    }

    enum ArrowKind { Plain, Burning }

    struct Arrow {
        public int Id, Target;
        public ArrowKind Kind;
        public float X, Speed;
    }

    sealed class Archer {
        public float X;
        public int Wounds, ReadyAt, Shots;
    }

    /// <summary>All that is saved and loaded.</summary>
    sealed class World {
        public int Frame, NextArrow;
        public uint Random = 0x5EED;
        public readonly Archer[] Archers = { new Archer { X = -20 }, new Archer { X = 20 } };
        public readonly List<Arrow> Arrows = new List<Arrow>();

        public void CopyFrom(World other) {
            Frame = other.Frame;
            NextArrow = other.NextArrow;
            Random = other.Random;
            for (int i = 0; i < Archers.Length; ++i) {
                Archer to = Archers[i], from = other.Archers[i];
                to.X = from.X;
                to.Wounds = from.Wounds;
                to.ReadyAt = from.ReadyAt;
                to.Shots = from.Shots;
            }
            Arrows.Clear();
            foreach (Arrow arrow in other.Arrows) Arrows.Add(arrow);
        }

        public StateWriter Write(StateWriter state) {
            state.Clear().Add("frame", Frame).Add("next_arrow", NextArrow).Add("random", Random).BeginList("archers");
            foreach (Archer archer in Archers) {
                state.BeginObject().Add("x", archer.X).Add("wounds", archer.Wounds);
                state.Add("ready_at", archer.ReadyAt).Add("shots", archer.Shots).End();
            }
            state.End().BeginList("arrows");
            foreach (Arrow arrow in Arrows) {
                state.BeginObject().Add("id", arrow.Id).Add("target", arrow.Target).AddEnum("kind", arrow.Kind);
                state.Add("x", arrow.X).Add("speed", arrow.Speed).End();
            }
            return state.End();
        }
    }

    sealed class Game {
        public const int Players = 2;
        const int Reload = 15;

        public readonly World World = new World();
        readonly Recorder recorder;
        readonly StateWriter state = new StateWriter();
        readonly bool isFixed;
        // The bug: unless `isFixed`, the tick counts here and not in the archer, so no rollback takes a shot back.
        readonly int[] shots = new int[Players];

        public Game(Recorder recorder, bool isFixed) {
            this.recorder = recorder;
            this.isFixed = isFixed;
        }

        /// <summary>What this game is, for a recording and for a replay alike.</summary>
        public static Options Describe() =>
            new Options { Game = "archers", TickRate = 60, State = Layout.Json, Loadable = false };

        // The three callbacks of any rollback game, with their calls to Forkpoint.

        public void Save(World buffer, int slot) {
            buffer.CopyFrom(World);
            recorder.Save(slot, buffer.Write(state));
        }

        public void Load(World buffer, int slot) {
            World.CopyFrom(buffer);
            recorder.Load(slot);
        }

        public void Advance(ReadOnlySpan<Input> inputs) {
            recorder.Guard(World.Write(state));
            recorder.Advance(inputs);
            for (int player = 0; player < Players; ++player) Act(player, inputs[player]);
            Fly();
            ++World.Frame;
            recorder.Guard(World.Write(state));
        }

        public void Observe() => recorder.Observe(World.Write(state));

        void Act(int player, Input input) {
            Archer archer = World.Archers[player];
            archer.X += input.Move * 0.1f;
            recorder.Trace("after moving", archer.X);
            if (!input.Shoot || World.Frame < archer.ReadyAt) return;
            archer.ReadyAt = World.Frame + Reload;
            int shot = isFixed ? ++archer.Shots : ++shots[player];
            World.Arrows.Add(new Arrow {
                Id = World.NextArrow++,
                Target = 1 - player,
                Kind = shot % 3 == 0 ? ArrowKind.Burning : ArrowKind.Plain,
                X = archer.X,
                Speed = 0.5f + RandomBelow(50) / 100f,
            });
        }

        void Fly() {
            for (int i = World.Arrows.Count - 1; i >= 0; --i) {
                Arrow arrow = World.Arrows[i];
                Archer target = World.Archers[arrow.Target];
                if (Math.Abs(target.X - arrow.X) > arrow.Speed) {
                    arrow.X += Math.Sign(target.X - arrow.X) * arrow.Speed;
                    World.Arrows[i] = arrow;
                } else {
                    recorder.Event("hit", arrow.Id);
                    target.Wounds += arrow.Kind == ArrowKind.Burning ? 3 : 1;
                    World.Arrows.RemoveAt(i);
                }
            }
        }

        /// <summary>It passes its caller's place on, so that the tools name that line and not this one.</summary>
        uint RandomBelow(uint bound, [CallerFilePath] string file = null, [CallerLineNumber] int line = 0) {
            World.Random = unchecked(World.Random * 1664525 + 1013904223);
            uint value = (World.Random >> 16) % bound;
            recorder.Draw(value, bound, file, line);
            return value;
        }
    }
}
