#nullable enable
using System;

namespace NakamaPlaza
{
    /// <summary>An event, view or message of your own: a type number, and bytes in any encoding.</summary>
    public sealed class Payload
    {
        internal static readonly Payload Empty = new(0, Array.Empty<byte>());

        internal Payload(uint type, byte[] data) => (Type, Data) = (type, data);

        internal Payload(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                if (reader.Field == 1) Type = reader.UInt;
                if (reader.Field == 2) Data = reader.Span.ToArray();
            }
        }

        /// <summary>The type number that your server code gave.</summary>
        public uint Type { get; }

        /// <summary>The bytes. Do not write to them.</summary>
        public byte[] Data { get; } = Array.Empty<byte>();
    }
}
