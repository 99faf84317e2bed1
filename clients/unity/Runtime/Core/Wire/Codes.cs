#nullable enable

namespace NakamaPlaza
{
    /// <summary>The op codes of match data.</summary>
    internal static class Op
    {
        public const long Ping = 1, Resync = 2, Move = 10, WalkTo = 11, Animate = 12, Emote = 13, Say = 14, GameInput = 30;
        public const long Pong = 50, Refusal = 51, Removed = 52, Welcome = 60, Correction = 61, Portal = 62, Speed = 63;
        public const long GameUpdate = 80, Frame = 81;

        /// <summary>The studio's message of type n has this op code plus n.</summary>
        public const long Studio = 1000;
    }

    /// <summary>The modes of Plaza's streams.</summary>
    internal static class StreamMode
    {
        public const int Presence = 110, Cell = 111, Watch = 112;
    }

    /// <summary>The error tokens that the kit itself gives or acts on.</summary>
    internal static class Tokens
    {
        public const string BadRequest = "bad_request", Closed = "closed", Disconnected = "disconnected", Draining = "draining";
        public const string Forbidden = "forbidden", Full = "full", GameOver = "game_over", Internal = "internal", Left = "left";
        public const string NoSeat = "no_seat", NotFound = "not_found", OutdatedClient = "outdated_client";
        public const string RateLimited = "rate_limited", TakenOver = "taken_over", Timeout = "timeout", Unavailable = "unavailable";
    }
}
