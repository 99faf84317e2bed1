#nullable enable

namespace NakamaPlaza
{
    /// <summary>A failure that no call was waiting for: a message that changed nothing, or something the kit did by itself.</summary>
    public sealed class Refusal
    {
        internal Refusal(PlazaException error) => (Token, Message) = (error.Token, error.Cause);

        internal Refusal(Proto.Refusal message) => (Token, Message, Op, Input) = (message.Token, message.Message, message.Op, message.Input);

        /// <summary>A stable token, such as "illegal_move" or "muted".</summary>
        public string Token { get; }

        /// <summary>The cause, for a developer to read.</summary>
        public string Message { get; }

        /// <summary>The op code of the refused message, or 0 if there is none or it is not known.</summary>
        public long Op { get; }

        /// <summary>The number that <see cref="Game.Send"/> gave the refused input, or 0.</summary>
        public ulong Input { get; }
    }
}
