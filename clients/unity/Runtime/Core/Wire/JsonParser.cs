#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace NakamaPlaza
{
    /// <summary>Turns JSON into dictionaries, lists and plain values.</summary>
    internal sealed class JsonParser
    {
        private readonly string _text;
        private int _at;

        private JsonParser(string text) => _text = text;

        public static object? Parse(string text)
        {
            var parser = new JsonParser(text);
            object? value = parser.ReadValue(0);
            parser.SkipSpace();
            return parser._at == text.Length ? value : throw parser.Malformed();
        }

        private object? ReadValue(int depth)
        {
            if (depth > PlainJson.MaxDepth) throw Malformed();
            if (Skip("{")) return ReadObject(depth + 1);
            if (Skip("[")) return ReadArray(depth + 1);
            if (Skip("\"")) return ReadString();
            if (Skip("true")) return true;
            if (Skip("false")) return false;
            return Skip("null") ? null : ReadNumber();
        }

        private Dictionary<string, object?> ReadObject(int depth)
        {
            var members = new Dictionary<string, object?>();
            while (!Skip("}"))
            {
                if (members.Count > 0) Expect(",");
                Expect("\"");
                string key = ReadString();
                Expect(":");
                members[key] = ReadValue(depth);
            }
            return members;
        }

        private List<object?> ReadArray(int depth)
        {
            var items = new List<object?>();
            while (!Skip("]"))
            {
                if (items.Count > 0) Expect(",");
                items.Add(ReadValue(depth));
            }
            return items;
        }

        private string ReadString()
        {
            var text = new StringBuilder();
            for (char next = Take(1)[0]; next != '"'; next = Take(1)[0])
            {
                text.Append(next == '\\' ? ReadEscape() : next);
            }
            return text.ToString();
        }

        private char ReadEscape() => Take(1)[0] switch
        {
            'b' => '\b',
            'f' => '\f',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => (char)ushort.Parse(Take(4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture),
            char itself => itself,
        };

        private object ReadNumber()
        {
            int start = _at;
            while (_at < _text.Length && _text[_at] is (>= '0' and <= '9') or '-' or '+' or '.' or 'e' or 'E') _at++;
            ReadOnlySpan<char> digits = _text.AsSpan(start, _at - start);
            if (long.TryParse(digits, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long whole)) return whole;
            if (ulong.TryParse(digits, NumberStyles.None, CultureInfo.InvariantCulture, out ulong large)) return large;
            return double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out double real) ? real : throw Malformed();
        }

        private ReadOnlySpan<char> Take(int count)
        {
            if (_at + count > _text.Length) throw Malformed();
            _at += count;
            return _text.AsSpan(_at - count, count);
        }

        private bool Skip(string word)
        {
            SkipSpace();
            bool found = string.CompareOrdinal(_text, _at, word, 0, word.Length) == 0;
            if (found) _at += word.Length;
            return found;
        }

        private void Expect(string word)
        {
            if (!Skip(word)) throw Malformed();
        }

        private void SkipSpace()
        {
            while (_at < _text.Length && char.IsWhiteSpace(_text[_at])) _at++;
        }

        private FormatException Malformed() => new($"the JSON is malformed at character {_at}");
    }
}
