using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using static Forkpoint.Native;

namespace Forkpoint {
    /// <summary>This field of a state's struct is never compared or recorded: a pointer, or something cosmetic.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class LocalAttribute : Attribute {}

    /// <summary>The form in which a game shows its state.</summary>
    public class Layout {
        /// <summary>JSON text, such as a StateWriter makes.</summary>
        public static readonly Layout Json = new Layout();

        /// <summary>A struct that holds no references. If it is unfit, Recorder.Open says why.</summary>
        public static Layout Of<T>() where T : struct => StructLayout<T>.Instance;

        internal Type Type;
        internal int Size;
        internal string Flaw;

        internal Layout() {}
        internal virtual IntPtr ToNative(Pins pins) => IntPtr.Zero;
        /// <summary>An array of one struct with these bytes.</summary>
        internal virtual Array Read(ReadOnlySpan<byte> state) => null;

        internal static FieldInfo[] FieldsOf(Type type) =>
            type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

        /// <summary>The field behind a property has the property's name.</summary>
        internal static string NameOf(FieldInfo field) => field.Name.TrimStart('<').Split('>')[0];

        internal static string WhyNotPlain(Type type) =>
            $"{ReferenceIn(type, type.Name)} is a reference, which a struct that is recorded as bytes cannot hold";

        static string ReferenceIn(Type type, string path) {
            if (type.IsPrimitive || type.IsPointer) return null;
            if (!type.IsValueType) return path;
            return FieldsOf(type).Select(field => ReferenceIn(field.FieldType, $"{path}.{NameOf(field)}"))
                .FirstOrDefault(found => found != null);
        }

        internal static Kind KindOf(Type number) {
            switch (Type.GetTypeCode(number)) {
                case TypeCode.Boolean: return Kind.Bool;
                case TypeCode.Single: case TypeCode.Double: return Kind.Float;
                case TypeCode.SByte: case TypeCode.Int16: case TypeCode.Int32: case TypeCode.Int64: return Kind.Int;
                default: return Kind.Uint;
            }
        }

        /// <summary>Of several names for one value, the first in the alphabet, so that all runtimes agree.</summary>
        internal static Dictionary<long, string> Enumerators(Type type) {
            var names = new Dictionary<long, string>();
            bool wide = Enum.GetUnderlyingType(type) == typeof(ulong);
            foreach (string name in Enum.GetNames(type).OrderBy(each => each, StringComparer.Ordinal)) {
                object value = Enum.Parse(type, name);
                names.TryAdd(wide ? unchecked((long)Convert.ToUInt64(value)) : Convert.ToInt64(value), name);
            }
            return names;
        }
    }
}
