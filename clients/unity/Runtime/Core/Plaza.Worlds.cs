#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace NakamaPlaza
{
    // Listing worlds, and moving between them.
    public sealed partial class Plaza
    {
        private const int MaxHops = 3, MaxWaitingTurns = 16;

        private long _turnsAsked, _turnsDone;

        /// <summary>Lists the worlds.</summary>
        public async Task<IReadOnlyList<WorldInfo>> ListWorldsAsync() =>
            (await ConnectedLink().ListAsync("plaza_worlds", "worlds")).Select(world => new WorldInfo(world)).ToList();

        /// <summary>
        /// Moves to the world at a <see cref="WorldInfo.Address"/>, and leaves your space, seat and watches behind. Enter a space
        /// next. If that world cannot be reached, you stay where you are.
        /// </summary>
        public async Task SwitchWorldAsync(string address)
        {
            ConnectedLink();
            await InTurnAsync(() =>
            {
                ConnectedLink();
                return MoveWorldAsync(address, keepGame: false);
            });
        }

        /// <summary>Runs work that may change the space or the world, after all such work that was asked for before it.</summary>
        private async Task InTurnAsync(Func<Task> work)
        {
            if (_turnsAsked - _turnsDone >= MaxWaitingTurns) throw new PlazaException(Tokens.RateLimited, "too many calls wait for their turn");
            long turn = _turnsAsked++;
            try
            {
                await _loop.Until(() => _turnsDone == turn);
                await work();
            }
            finally
            {
                _turnsDone++;
            }
        }

        private async Task<Json> CallAcrossWorldsAsync(Link link, string id, Request request, bool keepGame = false)
        {
            Json reply = await link.CallAsync(id, request);
            for (int hops = 0; reply["redirect"].Exists; hops++)
            {
                if (hops == MaxHops) throw new PlazaException(Tokens.Unavailable, $"{id} was redirected more than {MaxHops} times");
                await MoveWorldAsync(reply["redirect"]["address"].Text, keepGame);
                reply = await _link.CallAsync(id, request);
            }
            return reply;
        }

        // The new socket comes first, so that a world that is down costs the player nothing.
        private async Task MoveWorldAsync(string address, bool keepGame)
        {
            if (!Uri.TryCreate(address, UriKind.Absolute, out Uri? world) || world.Scheme is not ("http" or "https"))
            {
                throw new PlazaException(Tokens.BadRequest, $"\"{address}\" is not an address such as \"https://host:7350\"");
            }
            int life = _life;
            Link next = await OpenAsync(world, refresh: false);
            Task leaving = LeaveAllAsync(keepGame);
            _ticket.End(Notices.TicketCancelled);
            await leaving;
            if (life != _life)
            {
                next.Close();
                throw new PlazaException(Tokens.Disconnected, "the kit has stopped");
            }
            next.NoteHeard();
            Adopt(next);
        }

        /// <summary>Leaves in earnest. A socket that merely closes has its avatar and seat held.</summary>
        private async Task LeaveAllAsync(bool keepGame)
        {
            var farewells = _watches.Values.Select(watch => watch.UnsubscribeAsync()).ToList();
            EndWatches(Tokens.Left);
            if (_game != null && !keepGame)
            {
                farewells.Add(_game.Link.LeaveAsync(_game.MatchId));
                EndGame(Tokens.Left);
            }
            if (_ticket.Held) farewells.Add(Link.Quietly(_link.CallAsync("plaza_leave")));
            if (_arrival != null) farewells.Add(_link.LeaveAsync(_arrival.MatchId));
            if (_visit != null) farewells.Add(_visit.Link.LeaveAsync(_visit.MatchId));
            Exit(Tokens.Left);
            if (_game == null) _roster.Show(null, null);
            foreach (Task farewell in farewells) await farewell;
        }
    }
}
