#nullable enable
using System;
using System.Collections;
using System.Globalization;
using System.Text;

namespace NakamaPlaza
{
    /// <summary>Turns dictionaries, lists and plain values into JSON.</summary>
    internal sealed class JsonWriter
    {
        private readonly StringBuilder _text = new();
        private readonly bool _keepNullMembers;

        private JsonWriter(bool keepNullMembers) => _keepNullMembers = keepNullMembers;

        public static string Write(object? value, bool keepNullMembers)
        {
            var writer = new JsonWriter(keepNullMembers);
            writer.WriteValue(value, 0);
            return writer._text.ToString();
        }

        private static string Scalar(object? value) => value switch
        {
            null => "null",
            bool flag => flag ? "true" : "false",
            sbyte or byte or short or ushort or int or uint or long or ulong or decimal =>
                ((IFormattable)value).ToString(null, CultureInfo.InvariantCulture),
            float real when float.IsFinite(real) => real.ToString("R", CultureInfo.InvariantCulture),
            double real when double.IsFinite(real) => real.ToString("R", CultureInfo.InvariantCulture),
            _ => throw new FormatException($"{value} cannot be sent as JSON"),
        };

        private void WriteValue(object? value, int depth)
        {
            if (depth > PlainJson.MaxDepth) throw new FormatException("the value is nested too deeply");
            if (value is string text) WriteString(text);
            else if (value is IDictionary members) WriteObject(members, depth + 1);
            else if (value is IEnumerable items) WriteArray(items, depth + 1);
            else _text.Append(Scalar(value));
        }

        private void WriteObject(IDictionary members, int depth)
        {
            string separator = "";
            _text.Append('{');
            foreach (DictionaryEntry member in members)
            {
                if (member.Value == null && !_keepNullMembers) continue;
                _text.Append(separator);
                WriteString(Convert.ToString(member.Key, CultureInfo.InvariantCulture));
                _text.Append(':');
                WriteValue(member.Value, depth);
                separator = ",";
            }
            _text.Append('}');
        }

        private void WriteArray(IEnumerable items, int depth)
        {
            string separator = "";
            _text.Append('[');
            foreach (object? item in items)
            {
                _text.Append(separator);
                WriteValue(item, depth);
                separator = ",";
            }
            _text.Append(']');
        }

        private void WriteString(string text)
        {
            _text.Append('"');
            foreach (char next in text)
            {
                if (next < ' ') _text.Append("\\u").Append(((int)next).ToString("x4", CultureInfo.InvariantCulture));
                else if (next is '"' or '\\') _text.Append('\\').Append(next);
                else _text.Append(next);
            }
            _text.Append('"');
        }
    }
}
