using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Forkpoint {
    /// <summary>Writes a state of classes and lists, field by field, for Layout.Json. Keep one and Clear it for each
    /// state: once it has grown to the largest, it allocates nothing. Values that differ in any bit give different
    /// text, in any culture. A value with a name goes into an object, and one without into a list; the recorder reports
    /// a state that breaks this, or lacks an End.</summary>
    public sealed class StateWriter {
        const uint Billion = 1000000000;

        byte[] text = new byte[1024];
        int length;
        bool needsComma;
        readonly Stack<char> closers = new Stack<char>();
        // A number in base one billion, lowest part first. The exact value of a double has at most 767 digits.
        readonly uint[] parts = new uint[87];

        public StateWriter() { Clear(); }

        /// <summary>The JSON text, valid until the next write.</summary>
        public ReadOnlySpan<byte> Utf8 {
            get {
                Put('}');
                return new ReadOnlySpan<byte>(text, 0, length--);
            }
        }

        /// <summary>Starts a state, which is an object that needs no End.</summary>
        public StateWriter Clear() {
            length = 0;
            needsComma = false;
            closers.Clear();
            return Put('{');
        }

        public StateWriter BeginObject(string name) => Name(name).BeginObject();
        public StateWriter BeginList(string name) => Name(name).BeginList();
        public StateWriter BeginObject() => Begin('{', '}');
        public StateWriter BeginList() => Begin('[', ']');

        /// <summary>Ends the innermost object or list.</summary>
        public StateWriter End() {
            needsComma = true;
            return Put(closers.Count == 0 ? '}' : closers.Pop());
        }

        public StateWriter Add(string name, bool value) => Name(name).Add(value);
        public StateWriter Add(string name, long value) => Name(name).Add(value);
        public StateWriter Add(string name, ulong value) => Name(name).Add(value);
        public StateWriter Add(string name, float value) => Name(name).Add(value);
        public StateWriter Add(string name, double value) => Name(name).Add(value);
        public StateWriter Add(string name, string value) => Name(name).Add(value);
        public StateWriter AddEnum<T>(string name, T value) where T : struct, IConvertible => Name(name).AddEnum(value);

        public StateWriter Add(bool value) => Next().Put(value ? "true" : "false");
        public StateWriter Add(long value) => Next().PutSigned(value);
        public StateWriter Add(ulong value) => Next().PutDigits(value);
        public StateWriter Add(float value) =>
            Next().PutReal(unchecked((uint)BitConverter.SingleToInt32Bits(value)), 8, 23);
        public StateWriter Add(double value) =>
            Next().PutReal(unchecked((ulong)BitConverter.DoubleToInt64Bits(value)), 11, 52);

        public StateWriter Add(string value) {
            if (value == null) return Next().Put("null");
            Next().Put('"');
            foreach (char c in value) {
                if (c >= ' ' && c <= '~' && c != '"' && c != '\\') Put(c);
                else Put("\\u").PutHex(c, 4); // UTF-8 has no form for half a surrogate pair.
            }
            return Put('"');
        }

        /// <summary>Writes the value's name, or its number if it has none.</summary>
        public StateWriter AddEnum<T>(T value) where T : struct, IConvertible {
            if (EnumOf<T>.Names == null) return Next(); // No enum. The recorder reports the missing value.
            ReadOnlySpan<byte> bytes = Recorder.BytesOf(ref value);
            long number = 0;
            bytes.CopyTo(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref number, 1)));
            int unused = 64 - 8 * bytes.Length;
            if (EnumOf<T>.IsSigned) number = number << unused >> unused;
            string name;
            if (EnumOf<T>.Names.TryGetValue(number, out name)) return Add(name);
            return EnumOf<T>.IsSigned ? Add(number) : Add(unchecked((ulong)number));
        }

        static class EnumOf<T> {
            public static readonly Dictionary<long, string> Names =
                typeof(T).IsEnum ? Layout.Enumerators(typeof(T)) : null;
            public static readonly bool IsSigned = Layout.KindOf(typeof(T)) == Native.Kind.Int;
        }

        StateWriter Next() {
            if (needsComma) Put(',');
            needsComma = true;
            return this;
        }

        StateWriter Name(string name) {
            Add(name).needsComma = false;
            return Put(':');
        }

        StateWriter Begin(char opener, char closer) {
            Next().needsComma = false;
            closers.Push(closer);
            return Put(opener);
        }

        StateWriter Put(char c) {
            if (length == text.Length) Array.Resize(ref text, 2 * length);
            text[length++] = (byte)c;
            return this;
        }

        StateWriter Put(string ascii) {
            foreach (char c in ascii) Put(c);
            return this;
        }

        StateWriter PutHex(ulong value, int digits) {
            while (digits-- > 0) Put("0123456789abcdef"[(int)(value >> 4 * digits & 15)]);
            return this;
        }

        StateWriter PutSigned(long value) =>
            value < 0 ? Put('-').PutDigits((ulong)~value + 1) : PutDigits((ulong)value);

        StateWriter PutDigits(ulong value) {
            if (value >= 10) PutDigits(value / 10);
            return Put((char)('0' + value % 10));
        }

        // Mono's own formatting allocates. This uses only integers, so the floating-point mode has no say either.
        StateWriter PutReal(ulong bits, int exponentBits, int fractionBits) {
            int top = (1 << exponentBits) - 1, exponent = (int)(bits >> fractionBits) & top;
            ulong fraction = bits & (1UL << fractionBits) - 1;
            if (exponent == top && fraction != 0)
                return Put("\"NaN:").PutHex(bits, (1 + exponentBits + fractionBits) / 4).Put('"');
            if (bits >> exponentBits + fractionBits != 0) Put('-');
            if (exponent == top) return Put("Infinity");
            if (exponent == 0 && fraction == 0) return Put("0.0");
            if (exponent != 0) fraction |= 1UL << fractionBits;
            return PutDecimal(fraction, Math.Max(exponent, 1) - top / 2 - fractionBits);
        }

        /// <summary>Writes whole * 2^twos, rounded to the 17 digits that restore any double.</summary>
        StateWriter PutDecimal(ulong whole, int twos) {
            for (; (whole & 1) == 0; whole >>= 1) ++twos;
            // Halving is multiplying by five and moving the point, so the value is exactly parts * 10^tens.
            int tens = Math.Min(twos, 0), count = 0;
            for (; whole != 0; whole /= Billion) parts[count++] = (uint)(whole % Billion);
            for (int left = Math.Abs(twos); left > 0;) {
                ulong factor = 1, carry = 0;
                for (; left > 0 && factor < Billion / 5; --left) factor *= twos < 0 ? 5UL : 2UL;
                for (int i = 0; i < count; ++i, carry /= Billion) {
                    carry += parts[i] * factor;
                    parts[i] = (uint)(carry % Billion);
                }
                if (carry != 0) parts[count++] = (uint)carry;
            }

            const ulong eighteenDigits = 100000000000000000;
            ulong leading = 0;
            tens += 9 * count;
            for (int i = count - 1; i >= 0 && leading < eighteenDigits; --i) {
                for (uint unit = Billion / 10; unit != 0 && leading < eighteenDigits; unit /= 10, --tens)
                    leading = 10 * leading + parts[i] / unit % 10;
            }
            if (leading >= eighteenDigits) leading = (leading + 5) / 10 * 10;
            for (; leading % 10 == 0; leading /= 10) ++tens;

            int start = length, after = PutDigits(leading).length - start - 1;
            if (after != 0) {
                Put('.');
                Buffer.BlockCopy(text, start + 1, text, start + 2, after);
                text[start + 1] = (byte)'.';
            }
            return Put('e').PutSigned(tens + after);
        }
    }
}
