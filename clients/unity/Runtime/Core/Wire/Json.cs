#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace NakamaPlaza
{
    /// <summary>A parsed JSON value. What is absent, or of another type, reads as empty, zero or false.</summary>
    internal readonly struct Json
    {
        private readonly object? _value;

        private Json(object? value) => _value = value;

        public bool Exists => _value != null;

        public string Text => _value as string ?? "";

        public long Long => _value switch { long whole => whole, double real => (long)real, _ => 0 };

        public int Int => (int)Long;

        public float Real => _value switch { double real => (float)real, ulong large => large, _ => Long };

        /// <summary>The dictionaries, lists and values that it is made of.</summary>
        public object? Plain => _value;

        public bool Bool => _value is true;

        public byte[] Bytes => Convert.FromBase64String(Text);

        public IEnumerable<Json> Items => _value is List<object?> items ? items.Select(item => new Json(item)) : Array.Empty<Json>();

        public Json this[string key] =>
            new(_value is Dictionary<string, object?> members && members.TryGetValue(key, out object? member) ? member : null);

        public Json this[int index] => new(_value is List<object?> items && index < items.Count ? items[index] : null);

        /// <summary>Whether an object has a member, even one that is null.</summary>
        public bool Has(string key) => _value is Dictionary<string, object?> members && members.ContainsKey(key);

        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static Json Parse(string? text) => new(string.IsNullOrWhiteSpace(text) ? null : JsonParser.Parse(text));
    }
}
