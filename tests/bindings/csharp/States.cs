// Pairs of one-frame recordings that differ in known fields.

using System;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Threading;
using Forkpoint;

#pragma warning disable 649 // Some fields are set only as bytes.

namespace Cases {
    enum Stance : sbyte { Fallen = -1, Standing = 1 }
    enum Mask : ulong { All = ulong.MaxValue }

    struct Point {
        public double X;
        public bool Seen;
    }

    [StructLayout(LayoutKind.Explicit)]
    struct Sparse {
        [FieldOffset(4)] public short Late;
    }

    unsafe struct Mixed {
        public bool Flag;
        public char Letter;
        public Stance Stance;
        public Point At;
        public fixed short Cells[3];
        public fixed bool Doors[3];
        public fixed char Tag[3];
        public Mask Mask;
        public Sparse Sparse;
        [Local] public IntPtr Sprite;
        [Local] public int* Cursor;
        public float Speed { get; set; }
    }

    static unsafe class States {
        /// <summary>A and B differ in every field, and A and C in every byte but the fields'.</summary>
        public static void OfStruct(string folder) {
            foreach (string peer in new[] { "A", "B", "C" }) {
                var state = new Mixed();
                if (peer == "C") new Span<byte>(&state, sizeof(Mixed)).Fill(0xA5);
                bool other = peer == "B";
                state.Flag = other;
                state.Letter = other ? '\u0141' : 'A';
                state.Stance = other ? Stance.Fallen : Stance.Standing;
                state.At.X = other ? 1.5 : 0.25;
                state.At.Seen = other;
                for (int i = 0; i < 3; ++i) {
                    state.Cells[i] = (short)(other && i == 2 ? -7 : 0);
                    state.Doors[i] = other && i == 1;
                    state.Tag[i] = other && i == 2 ? 'b' : 'a';
                }
                state.Mask = other ? Mask.All : 0;
                state.Sparse.Late = (short)(other ? 2 : 1);
                state.Speed = other ? 2.5f : 0.5f;
                using (Recorder recorder = Open(folder, peer, Layout.Of<Mixed>())) recorder.Observe(ref state);
            }
        }

        /// <summary>A and B differ in every field but `same`, by as little as they can.</summary>
        public static void OfWriter(string folder) {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            culture.NumberFormat.NegativeSign = "~";
            Thread.CurrentThread.CurrentCulture = culture;
            var state = new StateWriter();
            for (int bit = 0; bit < 2; ++bit) {
                state.Clear().Add("same", -1.5).Add("zero", BitConverter.Int64BitsToDouble((long)bit << 63));
                state.Add("nan", BitConverter.Int64BitsToDouble(0x7FF8000000000000 + bit));
                state.Add("nan32", BitConverter.Int32BitsToSingle(0x7FC00000 | bit << 31));
                state.Add("infinity", bit == 0 ? float.PositiveInfinity : float.NegativeInfinity);
                state.Add("signed", long.MinValue + bit).Add("unsigned", ulong.MaxValue - (ulong)bit);
                state.Add("half", bit == 0 ? "\ud83d" : "\ud83e").Add("text", bit == 0 ? null : "\"é\\\n");
                state.AddEnum("stance", (Stance)(-1 - bit)).AddEnum("mask", Mask.All - (ulong)bit).BeginList("units");
                state.BeginObject().Add("id", 17).BeginList("seen").Add(true).Add(bit == 1).End().End().End();
                using (Recorder recorder = Open(folder, bit == 0 ? "A" : "B", Layout.Json)) recorder.Observe(state);
            }
        }

        /// <summary>Floats and doubles of every exponent, each after its bits.</summary>
        public static void OfReals(string folder) {
            var random = new Random(1);
            StateWriter state = new StateWriter().BeginList("doubles");
            for (long exponent = 0; exponent < 2047; ++exponent) {
                foreach (long fraction in new[] { 0, 1, (1L << 52) - 1, (long)random.Next() << 21 ^ random.Next() }) {
                    long bits = (fraction & 1) << 63 | exponent << 52 | fraction;
                    state.Add(bits).Add(BitConverter.Int64BitsToDouble(bits));
                }
            }
            state.End().BeginList("floats");
            for (int exponent = 0; exponent < 255; ++exponent) {
                foreach (int fraction in new[] { 0, 1, (1 << 23) - 1, random.Next(1 << 23) }) {
                    int bits = fraction << 31 | exponent << 23 | fraction;
                    state.Add(bits).Add(BitConverter.Int32BitsToSingle(bits));
                }
            }
            using (Recorder recorder = Open(folder, "A", Layout.Json)) recorder.Observe(state.End());
        }

        public static Recorder Open(string folder, string peer, Layout layout) => Recorder.Open(
            $"{folder}/{peer}.fprec", new Options { State = layout, PredictionWindow = 0, Offline = true });
    }
}
