#nullable enable
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace NakamaPlaza
{
    /// <summary>Writes a layout as JSON. Each key of a space, and each entry of its lists, has a line of its own, for version control.</summary>
    internal static class LayoutText
    {
        public static string Of(Dictionary<string, object?> layout) => Block(layout, "") + "\n";

        private static string Block(Dictionary<string, object?> members, string indent)
        {
            string inner = indent + "  ";
            string Entry(string key, object? entry) => indent == "" && key == "spaces" ? Block((Dictionary<string, object?>)entry!, inner + "  ") : Line(entry);
            string Member(string key, object? value) => $"{inner}{Line(key)}: " + (value is IList { Count: > 0 } list && list[0] is IDictionary
                ? $"[\n{string.Join(",\n", list.Cast<object?>().Select(entry => $"{inner}  {Entry(key, entry)}"))}\n{inner}]"
                : Line(value));
            return $"{{\n{string.Join(",\n", members.Select(member => Member(member.Key, member.Value)))}\n{indent}}}";
        }

        private static string Line(object? value) => value switch
        {
            Dictionary<string, object?> members => $"{{{string.Join(", ", members.Select(member => $"{Line(member.Key)}: {Line(member.Value)}"))}}}",
            IList items => $"[{string.Join(", ", items.Cast<object?>().Select(Line))}]",
            _ => PlainJson.Write(value),
        };
    }
}
