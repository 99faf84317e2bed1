#nullable enable
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace NakamaPlaza
{
    /// <summary>Puts a seat's snapshots and events in order, each once, and fetches what is missing.</summary>
    internal sealed class SeatLog
    {
        private const int MaxEarlyEvents = 1024;
        private const double FetchEvery = 1000;

        private readonly MainLoop _loop;
        private readonly Action<Proto.Snapshot, Payload> _takeSnapshot;
        private readonly Action<Payload> _takeEvent;
        private readonly Dictionary<ulong, Payload> _early = new();
        private SnapshotPages _pages = new();
        private uint _epoch;
        private ulong _lastEvent;
        private double _quietUntil;
        private bool _fetching;

        public SeatLog(MainLoop loop, Action<Proto.Snapshot, Payload> takeSnapshot, Action<Payload> takeEvent) =>
            (_loop, _takeSnapshot, _takeEvent) = (loop, takeSnapshot, takeEvent);

        /// <summary>No event is raised until a snapshot has come.</summary>
        public bool NeedsSnapshot { get; set; } = true;

        /// <summary>Expects a snapshot, which a join brings unasked.</summary>
        public void Restart()
        {
            _early.Clear();
            (_pages, NeedsSnapshot, _quietUntil) = (new SnapshotPages(), true, _loop.Now + FetchEvery);
        }

        public void Take(Proto.GameUpdate update)
        {
            if (update.Snapshot != null)
            {
                _quietUntil = _loop.Now + FetchEvery; // More pages may be on their way.
                TakePage(_pages, update.Snapshot);
                NeedsSnapshot |= _pages.Broken;
            }
            TakeEvents(update);
        }

        public void Update(Link link, string matchId)
        {
            if (_fetching || _loop.Now < _quietUntil || (!NeedsSnapshot && _early.Count == 0)) return;
            _ = Link.Quietly(FetchAsync(link, matchId)); // What is still missing after a failure is fetched again.
        }

        /// <summary>Reads an answer of plaza_snapshot or plaza_reconnect, and fetches the rest of its pages.</summary>
        public async Task ReadAsync(Link link, string matchId, Json answer)
        {
            var pages = new SnapshotPages();
            while (true)
            {
                try
                {
                    if (answer["snapshot"].Exists) TakePage(pages, Proto.Snapshot.Read(answer["snapshot"].Bytes));
                    if (answer["events"].Exists) TakeEvents(Proto.GameUpdate.Read(answer["events"].Bytes));
                }
                catch (FormatException error)
                {
                    throw new PlazaException(Tokens.Internal, "the server's snapshot is damaged", error);
                }
                if (answer["cursor"].Text.Length == 0) return;
                answer = await link.CallAsync("plaza_snapshot", new Request { ["match_id"] = matchId, ["cursor"] = answer["cursor"].Text });
            }
        }

        private async Task FetchAsync(Link link, string matchId)
        {
            var request = new Request { ["match_id"] = matchId };
            if (!NeedsSnapshot) (request["epoch"], request["since"]) = (_epoch, _lastEvent);
            _fetching = true;
            try
            {
                await ReadAsync(link, matchId, await link.CallAsync("plaza_snapshot", request));
            }
            finally
            {
                (_fetching, _quietUntil) = (false, _loop.Now + FetchEvery);
            }
        }

        private void TakePage(SnapshotPages pages, Proto.Snapshot page)
        {
            // Someone who has yet to join their seat is given the spectators' view.
            if (page.Spectator || pages.Add(page) is not (Proto.Snapshot snapshot, Payload view)) return;
            // A fetched snapshot can be overtaken by one that the match has sent.
            if (snapshot.Epoch == _epoch && snapshot.LastEvent < _lastEvent) return;
            (_epoch, _lastEvent, NeedsSnapshot) = (snapshot.Epoch, snapshot.LastEvent, false);
            foreach (ulong number in new List<ulong>(_early.Keys))
            {
                if (number <= _lastEvent) _early.Remove(number);
            }
            _takeSnapshot(snapshot, view);
            RaiseInOrder();
        }

        private void TakeEvents(Proto.GameUpdate update)
        {
            foreach (Proto.GameEvent next in update.Events)
            {
                if (_early.Count == MaxEarlyEvents)
                {
                    _early.Clear();
                    NeedsSnapshot = true;
                }
                if (NeedsSnapshot || next.Number > _lastEvent) _early[next.Number] = Payload.Of(next.Payload);
                RaiseInOrder();
            }
        }

        private void RaiseInOrder()
        {
            while (!NeedsSnapshot && _early.Remove(_lastEvent + 1, out Payload? next))
            {
                _lastEvent++;
                _takeEvent(next);
            }
        }
    }
}
