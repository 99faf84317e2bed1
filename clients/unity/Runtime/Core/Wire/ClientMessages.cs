#nullable enable
using System;
using System.Text;

namespace NakamaPlaza
{
    /// <summary>Encodes the match data that a client sends.</summary>
    internal static class ClientMessages
    {
        /// <summary>The most that fits a stock Nakama socket, which closes on a larger message.</summary>
        private const int MaxBytes = 2900;

        public static byte[] Ping(long echo) => new ProtoWriter().Number(1, (ulong)echo).ToArray();

        public static byte[] Resync() => Array.Empty<byte>();

        public static byte[] Move(Motion motion, uint correction) => new ProtoWriter()
            .Message(1, motion.Position.Write()).Message(2, motion.Velocity.Write())
            .Number(3, motion.Facing).Number(4, (ulong)motion.Since).Number(5, correction).ToArray();

        public static byte[] WalkTo(Vec target, uint speed) => new ProtoWriter().Message(1, target.Write()).Number(2, speed).ToArray();

        public static byte[] Animate(uint anim) => new ProtoWriter().Number(1, anim).ToArray();

        public static byte[] Emote(uint id) => new ProtoWriter().Number(1, id).ToArray();

        public static byte[] Say(string text) => Checked(new ProtoWriter().Bytes(1, Encoding.UTF8.GetBytes(text)).ToArray());

        public static byte[] GameInput(ulong number, uint type, ReadOnlySpan<byte> data) =>
            Checked(new ProtoWriter().Number(1, number).Message(2, new ProtoWriter().Number(1, type).Bytes(2, data)).ToArray());

        public static byte[] Studio(ReadOnlySpan<byte> data) => Checked(data.ToArray());

        private static byte[] Checked(byte[] message) => message.Length <= MaxBytes
            ? message
            : throw new PlazaException(Tokens.BadRequest, $"the message has {message.Length} bytes, and the limit is {MaxBytes}");
    }
}
