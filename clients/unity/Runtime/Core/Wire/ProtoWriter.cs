#nullable enable
using System;
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>Builds a protobuf message. Zero and empty values are left out, as proto3 does.</summary>
    internal sealed class ProtoWriter
    {
        private readonly List<byte> _bytes = new();

        public ProtoWriter Number(int field, ulong value)
        {
            if (value == 0) return this;
            Varint((ulong)field << 3);
            Varint(value);
            return this;
        }

        public ProtoWriter Signed(int field, long value) => Number(field, (ulong)((value << 1) ^ (value >> 63)));

        public ProtoWriter Bytes(int field, ReadOnlySpan<byte> value) => value.IsEmpty ? this : Delimited(field, value);

        /// <summary>Writes a nested message, even an empty one.</summary>
        public ProtoWriter Message(int field, ProtoWriter message) => Delimited(field, message.ToArray());

        public byte[] ToArray() => _bytes.ToArray();

        private ProtoWriter Delimited(int field, ReadOnlySpan<byte> value)
        {
            Varint(((ulong)field << 3) | 2);
            Varint((ulong)value.Length);
            foreach (byte next in value) _bytes.Add(next);
            return this;
        }

        private void Varint(ulong value)
        {
            for (; value >= 0x80; value >>= 7) _bytes.Add((byte)(value | 0x80));
            _bytes.Add((byte)value);
        }
    }
}
