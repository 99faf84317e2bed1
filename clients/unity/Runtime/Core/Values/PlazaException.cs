#nullable enable
using System;
using System.Linq;

namespace NakamaPlaza
{
    // The kit's own tokens, beside the server's.
    internal static partial class Tokens
    {
        public const string Disconnected = "disconnected", Timeout = "timeout";

        /// <summary>Says whether the server has put the player out, which no reconnect may undo. Each is a notice's type too.</summary>
        public static bool IsDismissal(string? token) => token is Kicked or Banned or Deleted;
    }

    /// <summary>A call that failed. Its message reads "token: cause".</summary>
    public sealed class PlazaException : Exception
    {
        internal PlazaException(string token, string cause, Exception? inner = null) : base($"{token}: {cause}", inner) =>
            (Token, Cause) = (token, cause);

        /// <summary>One of the server's stable tokens, such as "too_far"; or "disconnected" or "timeout" from the kit.</summary>
        public string Token { get; }

        internal string Cause { get; }

        /// <summary>Reads an error from the server. Nakama's own have no token, and get the nearest.</summary>
        internal static PlazaException FromServer(string text)
        {
            int colon = text.IndexOf(": ", StringComparison.Ordinal);
            return colon > 0 && text.Take(colon).All(letter => letter is (>= 'a' and <= 'z') or (>= '0' and <= '9') or '_')
                ? new PlazaException(text.Substring(0, colon), text.Substring(colon + 2))
                : new PlazaException(text.EndsWith("not found", StringComparison.Ordinal) ? Tokens.NotFound : Tokens.Internal, text);
        }
    }
}
