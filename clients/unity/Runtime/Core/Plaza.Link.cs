#nullable enable
using System;
using System.Threading.Tasks;

namespace NakamaPlaza
{
    /// <summary>The state of the link, for your game's UI.</summary>
    public enum LinkState
    {
        /// <summary>All is well.</summary>
        Connected,
        /// <summary>The link is down, and the kit is bringing it back. Entities stand still, and calls fail with "disconnected".</summary>
        Reconnecting,
        /// <summary>Another device has your avatar or seat. <see cref="Plaza.ResumeAsync"/> takes it back.</summary>
        TakenOver,
        /// <summary>You have called <see cref="Plaza.Close"/>, the session cannot be refreshed, or the server refuses this build.</summary>
        Closed,
    }

    // Losing the link, getting it back, and stopping.
    public sealed partial class Plaza
    {
        private const double RefreshTimeout = 5000;

        // A link that dies sooner than this does not start the backoff afresh.
        private const double SoundAfter = 5000;

        // Nakama drops a silent socket within this time.
        private const double GhostLife = 30_000;

        private readonly Backoff _backoff;
        private Link _link;
        private double _connectedAt = double.NegativeInfinity;

        /// <summary>Until then, a takeover may be a late join from a socket of our own.</summary>
        private double _ghostUntil;

        /// <summary>Counts the stops, so that work from before one knows to give up.</summary>
        private int _life;

        /// <summary>Cuts the wait for the next try short.</summary>
        private bool _hurry;

        /// <summary>The game has asked for whatever the server holds, even if another device has it.</summary>
        private bool _takeOver;

        /// <summary><see cref="State"/> has changed.</summary>
        public event Action<LinkState>? StateChanged;

        /// <summary>There is a new socket, after a drop or on another world. Put your own handlers on it.</summary>
        public event Action? SocketChanged;

        /// <summary>The kit has refreshed the session. Store its tokens if you keep them between launches.</summary>
        public event Action? SessionRefreshed;

        /// <summary>The state of the link.</summary>
        public LinkState State { get; private set; }

        private bool Stopped => State is LinkState.TakenOver or LinkState.Closed;

        /// <summary>
        /// Goes back to the space and the seat that the server holds for this user, from a crash or on another device. After a
        /// stop it starts again on a new socket, and tries for as long as that takes.
        /// </summary>
        /// <returns>Whether you are now in a space or a game.</returns>
        public async Task<bool> ResumeAsync()
        {
            if (State == LinkState.Connected)
            {
                await InTurnAsync(() => RestoreAsync(ConnectedLink(), takeOver: true));
            }
            else
            {
                _takeOver = _hurry = true;
                _backoff.Reset();
                if (Stopped) StartReconnecting();
                await _loop.Until(() => State != LinkState.Reconnecting);
                ConnectedLink();
            }
            return Space != null || Game != null;
        }

        /// <summary>Leaves your space, seat and watches, and stops. The socket stays open, since it is your game's.</summary>
        public void Close()
        {
            if (State == LinkState.Closed) return;
            _ = LeaveAllAsync(keepGame: false);
            Stop(LinkState.Closed, Tokens.Left);
            if (!_updating) _loop.Settle(); // There may never be another update.
        }

        private Link ConnectedLink() => State == LinkState.Connected
            ? _link
            : throw new PlazaException(State == LinkState.TakenOver ? Tokens.TakenOver : Tokens.Disconnected, $"the link's state is {State}");

        private void SetState(LinkState state)
        {
            if (State != state) Events.Raise(() => StateChanged, state);
            State = state;
        }

        // It leaves no match, since that would take away what another device is about to resume.
        private void Stop(LinkState state, string token)
        {
            _life++;
            _takeOver = false;
            _link.Detach();
            _ticket.Forget();
            EndWatches(token);
            EndGame(token);
            Exit(token);
            _roster.Show(null, null);
            SetState(state);
        }

        /// <summary>Acts on a removal that is about the link and not about one match, and says whether it was.</summary>
        private bool HandleRemoval(Proto.Removed removed)
        {
            bool ownGhost = removed.Token == Tokens.TakenOver && _loop.Now < _ghostUntil;
            if (ownGhost) _ghostUntil = 0;
            if (ownGhost || removed.Token is Tokens.Draining or Tokens.Unavailable) LoseLink();
            else if (removed.Token == Tokens.TakenOver) Stop(LinkState.TakenOver, Tokens.TakenOver);
            return _link.Lost;
        }

        private void LoseLink()
        {
            if (!_link.Lost && _link.HasOpenJoin) _ghostUntil = _loop.Now + GhostLife;
            _link.Close();
            SkipFrames();
            if (State != LinkState.Connected) return;
            if (_loop.Now - _connectedAt >= SoundAfter) _backoff.Reset();
            StartReconnecting();
        }

        private void StartReconnecting()
        {
            SetState(LinkState.Reconnecting);
            _ = InBackground(ReconnectAsync(_life));
        }

        private async Task ReconnectAsync(int life)
        {
            for (bool failedBefore = false; life == _life; failedBefore = true)
            {
                _hurry = false;
                await _loop.Until(() => _hurry || life != _life, _backoff.Next());
                try
                {
                    await InTurnAsync(() => TryToReconnectAsync(life, failedBefore));
                    return;
                }
                catch (PlazaException error)
                {
                    if (life == _life) TakeFailedTry(error);
                }
            }
        }

        private async Task TryToReconnectAsync(int life, bool failedBefore)
        {
            if (life != _life) return;
            // A socket does not say why it was refused, and the device's clock may be wrong about the token.
            if (_link.Lost) Adopt(await OpenAsync(null, refresh: failedBefore));
            await RestoreAsync(_link, _takeOver);
            if (_link.Lost) throw new PlazaException(Tokens.Disconnected, "the link was lost again");
            (_takeOver, _connectedAt) = (false, _loop.Now);
            SetState(LinkState.Connected);
        }

        private void TakeFailedTry(PlazaException error)
        {
            if (error.Token is not (Tokens.Disconnected or Tokens.Timeout or Tokens.Draining or Tokens.Unavailable)) Refuse(error);
            if (error.Token == Tokens.OutdatedClient || error.InnerException is SessionOver) Stop(LinkState.Closed, error.Token);
            else if (error.Token is Tokens.Timeout or Tokens.Draining) LoseLink();
        }

        /// <summary>Connects a new socket. The SDK's own cannot be used again while its dead connection is still closing.</summary>
        private async Task<Link> OpenAsync(Uri? world, bool refresh)
        {
            int life = _life;
            bool sessionOver = (refresh || _transport.TokenExpired) && !await RefreshAsync();
            Link? link = null;
            try
            {
                link = new Link(_loop, _transport.Create(world), _options.Build);
                await link.ConnectAsync();
                return life == _life ? link : throw new PlazaException(Tokens.Disconnected, "the kit has stopped");
            }
            catch (Exception error)
            {
                link?.Close();
                if (error is not PlazaException) _loop.Log(error); // It is from the game's own factory.
                throw sessionOver
                    ? new PlazaException(Tokens.Forbidden, "the session cannot be refreshed; sign in again", new SessionOver())
                    : new PlazaException(Tokens.Disconnected, $"{world?.Authority ?? "the server"} cannot be reached", error);
            }
        }

        /// <summary>Tries for a new token, and gives false if there will never be one. The old one may work all the same.</summary>
        private async Task<bool> RefreshAsync()
        {
            Task<bool> refresh = _transport.RefreshAsync();
            await _loop.Until(() => refresh.IsCompleted, RefreshTimeout);
            if (refresh.IsCompletedSuccessfully && await refresh) Events.Raise(() => SessionRefreshed);
            return refresh.Exception?.InnerException is not PlazaException;
        }

        private void Adopt(Link link)
        {
            Link old = _link;
            old.Detach();
            _link = link;
            _transport.Adopt(link.Connection);
            _loop.Server.Reset();
            _friends.ExpectFirstList();
            Events.Raise(() => SocketChanged);
            Events.Flush();
            old.Close();
        }

        /// <summary>Calls plaza_reconnect, and makes the kit's space and game what the server says.</summary>
        /// <param name="link">The current link.</param>
        /// <param name="takeOver">Whether to take what this kit did not have. A device that was idle must not rob the one in use.</param>
        private async Task RestoreAsync(Link link, bool takeOver)
        {
            bool wantsSpace = takeOver || _visit != null || _wasEntering;
            Json reply = wantsSpace || _game != null
                ? await CallAcrossWorldsAsync(link, "plaza_reconnect", new Request(), keepGame: true)
                : await link.CallAsync("plaza_reconnect");
            link = _link;
            try
            {
                await RestoreGameAsync(link, reply, takeOver);
            }
            catch (FormatException error)
            {
                throw new PlazaException(Tokens.Internal, "the reply to plaza_reconnect is damaged", error);
            }
            if (!reply["game"].Exists && (wantsSpace || _ticket.Held)) _ticket.Restore(reply["ticket"]);
            if (wantsSpace && reply["space"].Exists) await ArriveAsync(link, reply["space"]);
            else if (_visit?.Live == false) Exit(Tokens.NoSeat);
            _wasEntering = false;
        }

        /// <summary>Marks the one failure to connect that no further try can mend.</summary>
        private sealed class SessionOver : Exception
        {
        }
    }
}
