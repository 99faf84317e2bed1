#nullable enable
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>Puts a snapshot together from its pages.</summary>
    internal sealed class SnapshotPages
    {
        // Well above the server's own limit.
        private const uint MaxBytes = 4 << 20;

        private readonly List<byte> _data = new();
        private Proto.Snapshot? _first;

        /// <summary>Whether the last page did not follow the one before.</summary>
        public bool Broken { get; private set; }

        /// <summary>Takes a page. After the last, it gives the first, which has the status, and the whole view.</summary>
        public (Proto.Snapshot First, Payload View)? Add(Proto.Snapshot page)
        {
            if (page.Offset == 0)
            {
                _first = page;
                _data.Clear();
            }
            Proto.Snapshot? first = _first;
            byte[] data = Payload.Of(page.View).Data;
            Broken = first == null || page.Offset != _data.Count || page.Size > MaxBytes
                || (page.LastEvent, page.Size) != (first.LastEvent, first.Size) || _data.Count + data.Length > page.Size;
            if (first == null || Broken) return null;

            _data.AddRange(data);
            if (_data.Count < first.Size) return null;
            _first = null;
            return (first, new Payload(Payload.Of(first.View).Type, _data.ToArray()));
        }
    }
}
