using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Forkpoint.Native;

namespace Forkpoint {
    // Marshal.OffsetOf tells of the marshalled layout, in which a bool has four bytes and a char one, and IL2CPP cannot
    // emit code. So each field is found by clearing it in a T that is all ones, and looking which bytes changed.
    internal sealed class StructLayout<T> : Layout where T : struct {
        internal static readonly Layout Instance = new StructLayout<T>();

        sealed class Member {
            public string Name = "";
            public Kind Kind;
            public int Offset, Size, Count;
            public List<Member> Members;
            public Dictionary<long, string> Enumerators;
        }

        readonly T[] probe = new T[1];
        readonly Member root = new Member();

        StructLayout() {
            Type = typeof(T);
            try {
                if (!Recorder.IsPlain<T>()) throw new NotSupportedException(WhyNotPlain(Type));
                root.Size = Size = Bytes(probe).Length;
                Describe(root, Type, new FieldInfo[0], 0);
                if (root.Kind != Kind.Struct || root.Count != 0)
                    throw new NotSupportedException($"{Type.Name} is no struct with fields");
            } catch (Exception error) {
                Flaw = error is NotSupportedException ? error.Message : $"{Type.Name} has no layout: {error.Message}";
            }
        }

        internal override IntPtr ToNative(Pins pins) => ToNative(pins, root.Members);

        internal override Array Read(ReadOnlySpan<byte> state) {
            var one = new T[1];
            state.CopyTo(Bytes(one));
            return one;
        }

        static Span<byte> Bytes(T[] one) => MemoryMarshal.AsBytes(new Span<T>(one));

        /// <summary>`path` leads from a T to the member, which begins at `start` there.</summary>
        void Describe(Member member, Type type, FieldInfo[] path, int start) {
            if (type.IsPointer || type == typeof(IntPtr) || type == typeof(UIntPtr))
                throw Refusal(path, "is a pointer, whose target cannot be compared; mark it [Local]");
            if (Nullable.GetUnderlyingType(type) != null) throw Refusal(path, "is nullable; use a value and a bool");
            if (type.IsEnum) member.Enumerators = Enumerators(type);
            if (type.IsEnum || type.IsPrimitive) {
                member.Kind = KindOf(type);
                return;
            }

            var members = new List<Member>();
            foreach (FieldInfo field in FieldsOf(type)) {
                FieldInfo[] inner = path.Append(field).ToArray();
                Member found = Find(inner);
                if (field.IsDefined(typeof(LocalAttribute), false)) found.Kind = Kind.Local;
                else Describe(found, field.FieldType, inner, found.Offset);
                found.Offset -= start;
                members.Add(found);
            }

            int count = LengthOf(type, path.LastOrDefault());
            if (count != 0) {
                Member element = members[0];
                if (element.Count != 0) throw Refusal(path, "is an array of arrays; put the inner one into a struct");
                member.Kind = element.Kind;
                member.Size = element.Size;
                member.Count = count;
                member.Members = element.Members;
                member.Enumerators = element.Enumerators;
            } else if (members.Count == 0) {
                member.Kind = member.Size == 1 ? Kind.Padding : Kind.Bytes;
            } else {
                member.Kind = Kind.Struct;
                member.Members = members.OrderBy(each => each.Offset).ToList();
                // Room that a struct asks for by Size may be in use, so it is recorded as left out of the layout.
                if ((type.StructLayoutAttribute?.Size ?? 0) == 0) AddPadding(member);
            }
        }

        Member Find(FieldInfo[] path) {
            Span<byte> bytes = Bytes(probe);
            bytes.Fill(0xFF);
            probe.SetValue(Cleared(probe.GetValue(0), path, 0), 0);
            int first = 0, end = bytes.Length;
            while (first < end && bytes[first] != 0) ++first;
            while (first < end && bytes[end - 1] != 0) --end;
            if (first == end) throw Refusal(path, "cannot be found in its struct on this runtime");
            return new Member { Name = NameOf(path.Last()), Offset = first, Size = end - first };
        }

        static object Cleared(object box, FieldInfo[] path, int depth) {
            FieldInfo field = path[depth];
            field.SetValue(box, depth + 1 == path.Length ? null : Cleared(field.GetValue(box), path, depth + 1));
            return box;
        }

        /// <summary>Of a fixed buffer or a C# 12 inline array, each a struct that declares only its first element.
        /// </summary>
        static int LengthOf(Type type, FieldInfo field) {
            var buffer = field?.GetCustomAttribute<FixedBufferAttribute>();
            if (buffer != null) return buffer.Length;
            object inline = type.GetCustomAttributes(false).FirstOrDefault(
                each => each.GetType().FullName == "System.Runtime.CompilerServices.InlineArrayAttribute");
            return inline == null ? 0 : (int)inline.GetType().GetProperty("Length").GetValue(inline);
        }

        static void AddPadding(Member parent) {
            int end = 0;
            foreach (Member next in parent.Members.Append(new Member { Offset = parent.Size }).ToArray()) {
                if (next.Offset > end)
                    parent.Members.Add(new Member { Kind = Kind.Padding, Offset = end, Size = next.Offset - end });
                end = Math.Max(end, next.Offset + next.Size * Math.Max(next.Count, 1));
            }
        }

        static Exception Refusal(FieldInfo[] path, string flaw) =>
            new NotSupportedException($"{string.Join(".", path.Select(NameOf).Prepend(typeof(T).Name))} {flaw}");

        static IntPtr ToNative(Pins pins, List<Member> members) {
            if (members == null) return IntPtr.Zero;
            return pins.List(members.Select(member => new forkpoint_field {
                name = pins.Text(member.Kind == Kind.Padding ? "" : member.Name),
                kind = member.Kind,
                offset = (UIntPtr)member.Offset,
                size = (UIntPtr)member.Size,
                count = (UIntPtr)member.Count,
                fields = ToNative(pins, member.Members),
                key = pins.Text(member.Count == 0 ? null : member.Members?.Find(each => each.Name == "Id")?.Name),
                enumerators = member.Enumerators == null ? IntPtr.Zero : pins.List(member.Enumerators.Select(
                    pair => new forkpoint_enumerator { name = pins.Text(pair.Value), value = pair.Key })),
            }));
        }
    }
}
