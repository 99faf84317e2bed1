#nullable enable
using System;

namespace NakamaPlaza
{
    /// <summary>An event, view or message of your own: a type number, and bytes in any encoding.</summary>
    public sealed class Payload
    {
        internal static readonly Payload Empty = new(0, Array.Empty<byte>());

        internal Payload(uint type, byte[] data) => (Type, Data) = (type, data);

        internal static Payload Of(Proto.Payload? message) => message == null ? Empty : new Payload(message.Type, message.Data);

        /// <summary>The type number that your server code gave.</summary>
        public uint Type { get; }

        /// <summary>The bytes. Do not write to them.</summary>
        public byte[] Data { get; }
    }
}
