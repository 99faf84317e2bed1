#nullable enable
using System;

namespace NakamaPlaza
{
    /// <summary>The player's wait for a seat: a ticket, or a reservation that is not joined yet. It never ends without a notice.</summary>
    internal sealed class Ticket
    {
        // How long the server has to say for itself why a wait is over.
        private const double NoticeWait = 1000;

        private readonly MainLoop _loop;
        private readonly Action<Notice> _raise;
        private Stage _stage;
        private string _game = "";
        private double? _lostAt;

        public Ticket(MainLoop loop, Action<Notice> raise) => (_loop, _raise) = (loop, raise);

        private enum Stage { None, Queued, Reserved }

        public bool Held => _stage != Stage.None;

        public void Queue(string game) => (_stage, _game, _lostAt) = (Stage.Queued, game, null);

        public void Reserve() => (_stage, _lostAt) = (Stage.Reserved, null);

        /// <summary>Ends the wait, when the game knows why.</summary>
        public void Forget() => (_stage, _game, _lostAt) = (Stage.None, "", null);

        public void Take(Notice notice)
        {
            if (notice.Type is Notices.Queued or Notices.Requeued) Queue(notice.Game);
            if (notice.Type is Notices.SeatLost or Notices.TicketExpired or Notices.TicketCancelled or Notices.TicketFailed) Forget();
            _raise(notice);
        }

        /// <summary>Takes what plaza_reconnect says of a player who has no seat.</summary>
        public void Restore(Json ticket)
        {
            _lostAt = ticket.Exists ? null : _loop.Now + NoticeWait;
            if (ticket.Exists && _stage != Stage.Queued) Take(new Notice(Held ? Notices.Requeued : Notices.Queued, ticket["game"].Text));
        }

        public void End(string type)
        {
            if (Held) Take(new Notice(type, _game));
        }

        public void Update()
        {
            if (_loop.Now >= _lostAt) End(_stage == Stage.Queued ? Notices.TicketFailed : Notices.SeatLost);
        }
    }
}
