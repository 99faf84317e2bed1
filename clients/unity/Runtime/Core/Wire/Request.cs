#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace NakamaPlaza
{
    /// <summary>The JSON object that an RPC takes. Members that are null are left out.</summary>
    internal sealed class Request : Dictionary<string, object?>
    {
        private const int MaxDepth = 16;

        public string ToJson() => Encode(this, 0);

        private static string Encode(object? value, int depth) => value switch
        {
            _ when depth > MaxDepth => throw new PlazaException(Tokens.BadRequest, "the request is nested too deeply"),
            null => "null",
            string text => Quote(text),
            bool flag => flag ? "true" : "false",
            sbyte or byte or short or ushort or int or uint or long or ulong or decimal =>
                ((IFormattable)value).ToString(null, CultureInfo.InvariantCulture),
            float real when float.IsFinite(real) => real.ToString("R", CultureInfo.InvariantCulture),
            double real when double.IsFinite(real) => real.ToString("R", CultureInfo.InvariantCulture),
            IDictionary members => "{" + string.Join(",", EncodeMembers(members, depth + 1)) + "}",
            IEnumerable items => "[" + string.Join(",", items.Cast<object?>().Select(item => Encode(item, depth + 1))) + "]",
            _ => throw new PlazaException(Tokens.BadRequest, $"{value} cannot be sent as JSON"),
        };

        private static IEnumerable<string> EncodeMembers(IDictionary members, int depth)
        {
            foreach (DictionaryEntry member in members)
            {
                if (member.Value != null) yield return Quote($"{member.Key}") + ":" + Encode(member.Value, depth);
            }
        }

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char next in text)
            {
                if (next < ' ') quoted.Append("\\u").Append(((int)next).ToString("x4", CultureInfo.InvariantCulture));
                else if (next is '"' or '\\') quoted.Append('\\').Append(next);
                else quoted.Append(next);
            }
            return quoted.Append('"').ToString();
        }
    }
}
