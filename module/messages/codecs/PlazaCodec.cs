// Converts between the generated types beside this file and parsed JSON. It uses no reflection and no generic virtual
// method, so IL2CPP compiles all of it ahead of time and stripping takes nothing that it needs.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;

namespace GameMessages
{
    /// <summary>Converts between a value and parsed JSON. Null reads as Go's zero value.</summary>
    internal sealed class Codec<T>
    {
        public Codec(Func<object?, T> read, Func<T, object?> write) => (Read, Write) = (read, write);

        public Func<object?, T> Read { get; }

        public Func<T, object?> Write { get; }

        /// <summary>Whether null differs from zero, so that an optional field keeps a zero.</summary>
        public bool HasNull { get; set; }

        public T Zero() => Read(null);
    }

    /// <summary>The fields of a struct.</summary>
    internal sealed class Fields<T>
    {
        public List<(string Key, Action<T, object?> Read, Action<T, Dictionary<string, object?>> Write)> All { get; } = new();

        public Fields<T> Add<TValue>(string key, Codec<TValue> codec, Func<T, TValue> get, Action<T, TValue> set, bool optional = false)
        {
            void Write(T owner, Dictionary<string, object?> members)
            {
                object? json = codec.Write(get(owner));
                bool isZero = json is "" or false or 0m or 0d or 0f or System.Collections.ICollection { Count: 0 };
                if (!optional || (json != null && (codec.HasNull || !isZero))) members[key] = json;
            }
            All.Add((key, (owner, json) => set(owner, codec.Read(json)), Write));
            return this;
        }
    }

    internal static class PlazaCodec
    {
        private const int NanosecondsPerTick = 100;

        public static readonly Codec<Nothing> Nothing = new(_ => default, _ => null);
        public static readonly Codec<object?> Anything = new(json => json, value => value) { HasNull = true };
        public static readonly Codec<bool> Flag = new(json => Take(json, false, "true or false"), value => value);
        public static readonly Codec<string> Text = new(json => Take(json, "", "a string"), value => value ?? "");
        public static readonly Codec<byte[]> Bytes = new(json => Convert.FromBase64String(Text.Read(json)), value => value == null ? null : Convert.ToBase64String(value));
        public static readonly Codec<double> Real64 = new(ToReal, value => double.IsFinite(value) ? value : throw Mismatch("a finite number", value));
        public static readonly Codec<float> Real32 = new(json => (float)ToReal(json), value => float.IsFinite(value) ? value : throw Mismatch("a finite number", value));
        public static readonly Codec<sbyte> Sbyte = Whole(n => (sbyte)n, v => v);
        public static readonly Codec<short> Short = Whole(n => (short)n, v => v);
        public static readonly Codec<int> Int = Whole(n => (int)n, v => v);
        public static readonly Codec<long> Long = Whole(n => (long)n, v => v);
        public static readonly Codec<byte> Byte = Whole(n => (byte)n, v => v);
        public static readonly Codec<ushort> Ushort = Whole(n => (ushort)n, v => v);
        public static readonly Codec<uint> Uint = Whole(n => (uint)n, v => v);
        public static readonly Codec<ulong> Ulong = Whole(n => (ulong)n, v => v);
        public static readonly Codec<TimeSpan> Duration = Whole(n => new TimeSpan((long)n / NanosecondsPerTick), v => (decimal)v.Ticks * NanosecondsPerTick);

        /// <summary>A decimal holds both a long and a ulong. A string is a map's key, or has the option "string".</summary>
        public static Codec<T> Whole<T>(Func<decimal, T> narrow, Func<T, decimal> widen) => new(json =>
        {
            decimal number = json switch
            {
                null => 0,
                long signed => signed,
                ulong unsigned => unsigned,
                string digits => decimal.Parse(digits, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture),
                _ => throw Mismatch("a whole number", json),
            };
            try
            {
                return narrow(number);
            }
            catch (OverflowException)
            {
                throw Mismatch("a smaller number", json);
            }
        }, value => widen(value));

        public static Codec<T> Quoted<T>(Codec<T> whole) => new(whole.Read, value => ToText(whole.Write(value)));

        public static Codec<T?> Nullable<T>(Codec<T> item) where T : struct =>
            new(json => json == null ? null : item.Read(json), value => value is T some ? item.Write(some) : null) { HasNull = true };

        public static Codec<T?> Optional<T>(Codec<T> item) where T : class =>
            new(json => json == null ? null : item.Read(json), value => value == null ? null : item.Write(value)) { HasNull = true };

        public static Codec<List<T>> List<T>(Codec<T> item) => new(
            json => Take(json, new List<object?>(), "an array").ConvertAll(each => item.Read(each)),
            value => value?.ConvertAll(each => item.Write(each)));

        public static Codec<T[]> Array<T>(Codec<T> item, int length)
        {
            Codec<List<T>> list = List(item);
            return new(json => list.Read(json ?? new List<object?>(new object?[length])).ToArray(), value => value == null ? null : list.Write(new List<T>(value)));
        }

        public static Codec<Dictionary<TKey, T>> Map<TKey, T>(Codec<TKey> key, Codec<T> item) where TKey : notnull => new(json =>
        {
            var map = new Dictionary<TKey, T>();
            foreach (KeyValuePair<string, object?> member in MembersOf(json)) map[key.Read(member.Key)] = item.Read(member.Value);
            return map;
        }, map =>
        {
            if (map == null) return null;
            var members = new Dictionary<string, object?>();
            foreach (KeyValuePair<TKey, T> entry in map) members[ToText(key.Write(entry.Key))] = item.Write(entry.Value);
            return members;
        });

        /// <summary>Its fields are declared late, since a struct may contain itself.</summary>
        public static Codec<T> Record<T>(Func<T> make, Func<Fields<T>, Fields<T>> declare) where T : class
        {
            Fields<T>? fields = null;
            return new(json =>
            {
                T value = make();
                Dictionary<string, object?> members = MembersOf(json);
                foreach (var (key, read, _) in (fields ??= declare(new())).All)
                {
                    if (members.TryGetValue(key, out object? member)) Within(key, read, value, member);
                }
                return value;
            }, value =>
            {
                if (value == null) throw Mismatch("an object", "null");
                var members = new Dictionary<string, object?>();
                foreach (var (key, _, write) in (fields ??= declare(new())).All) Within(key, write, value, members);
                return members;
            });
        }

        public static string ToText(object? value) => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "";

        public static FormatException Mismatch(string want, object? got) => new($"want {want}, got {ToText(got)}");

        private static void Within<T, TJson>(string key, Action<T, TJson> work, T value, TJson json)
        {
            try
            {
                work(value, json);
            }
            catch (FormatException error)
            {
                throw new FormatException($"{key}: {error.Message}", error);
            }
        }

        private static T Take<T>(object? json, T zero, string want) => json == null ? zero : json is T value ? value : throw Mismatch(want, json);

        private static Dictionary<string, object?> MembersOf(object? json) => Take(json, new Dictionary<string, object?>(), "an object");

        private static double ToReal(object? json) => json switch { long signed => signed, ulong unsigned => unsigned, _ => Take(json, 0d, "a number") };
    }
}
