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
        private Snapshot? _first;

        /// <summary>Whether the last page did not follow the one before.</summary>
        public bool Broken { get; private set; }

        /// <summary>Takes a page. After the last, it gives the first, which has the status, and the whole view.</summary>
        public (Snapshot First, Payload View)? Add(Snapshot page)
        {
            if (page.Offset == 0)
            {
                _first = page;
                _data.Clear();
            }
            Snapshot? first = _first;
            Broken = first == null || page.Offset != _data.Count || page.Size > MaxBytes
                || (page.LastEvent, page.Size) != (first.LastEvent, first.Size) || _data.Count + page.View.Data.Length > page.Size;
            if (first == null || Broken) return null;

            _data.AddRange(page.View.Data);
            if (_data.Count < first.Size) return null;
            _first = null;
            return (first, new Payload(first.View.Type, _data.ToArray()));
        }
    }
}
