#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace NakamaPlaza
{
    /// <summary>Walks the fields of a protobuf message. Those that are not read are skipped.</summary>
    /// <remarks>A damaged message gives a <see cref="FormatException"/>.</remarks>
    internal ref struct ProtoReader
    {
        private const int VarintType = 0, Fixed64Type = 1, BytesType = 2, Fixed32Type = 5;

        private ReadOnlySpan<byte> _rest;
        private bool _isPacked;

        public ProtoReader(ReadOnlySpan<byte> message) : this() => _rest = message;

        public int Field { get; private set; }

        public ulong Number { get; private set; }

        public ReadOnlySpan<byte> Span { get; private set; }

        public uint UInt => (uint)Number;

        public long Long => (long)Number;

        public long Signed => Unzigzag(Number);

        public bool Bool => Number != 0;

        public string Text => Encoding.UTF8.GetString(Span);

        public static long Unzigzag(ulong value) => (long)(value >> 1) ^ -(long)(value & 1);

        public bool Next()
        {
            if (_rest.IsEmpty) return false;
            ulong tag = TakeVarint();
            if (tag >> 3 is 0 or > int.MaxValue) throw new FormatException("a field has no valid number");
            int type = (int)(tag & 7);
            Field = (int)(tag >> 3);
            _isPacked = type == BytesType;
            Number = type == VarintType ? TakeVarint() : 0;
            Span = Take(type switch
            {
                VarintType => 0,
                Fixed64Type => 8,
                BytesType => TakeVarint(),
                Fixed32Type => 4,
                _ => throw new FormatException("a field has an unknown wire type"),
            });
            return true;
        }

        /// <summary>Adds this field's numbers to a list, whether or not they are packed.</summary>
        public void AddTo(ref List<ulong>? numbers)
        {
            numbers ??= new List<ulong>();
            if (!_isPacked)
            {
                numbers.Add(Number);
                return;
            }
            for (var packed = new ProtoReader(Span); !packed._rest.IsEmpty;)
            {
                numbers.Add(packed.TakeVarint());
            }
        }

        private ReadOnlySpan<byte> Take(ulong count)
        {
            if (count > (ulong)_rest.Length) throw new FormatException("the message is cut short");
            ReadOnlySpan<byte> taken = _rest.Slice(0, (int)count);
            _rest = _rest.Slice((int)count);
            return taken;
        }

        private ulong TakeVarint()
        {
            ulong value = 0;
            for (int shift = 0; shift < 64; shift += 7)
            {
                byte next = Take(1)[0];
                value |= (ulong)(next & 0x7f) << shift;
                if (next < 0x80) return value;
            }
            throw new FormatException("a number is too long");
        }
    }
}
