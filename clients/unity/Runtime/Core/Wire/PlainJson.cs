#nullable enable
using System;

namespace NakamaPlaza
{
    /// <summary>
    /// JSON as dictionaries with string keys, lists and plain values, with no reflection for IL2CPP to strip. The code that is
    /// generated for typed messages calls it.
    /// </summary>
    public static class PlainJson
    {
        internal const int MaxDepth = 64;

        /// <summary>Reads JSON. A number is a long if it fits one, else a ulong, else a double.</summary>
        /// <exception cref="FormatException">The text is not JSON, or is nested over 64 deep.</exception>
        public static object? Parse(string text) => JsonParser.Parse(text);

        /// <summary>Writes JSON, with no spaces.</summary>
        /// <exception cref="FormatException">A value has no JSON, as NaN has none, or is nested over 64 deep.</exception>
        public static string Write(object? value) => JsonWriter.Write(value, keepNullMembers: true);
    }
}
