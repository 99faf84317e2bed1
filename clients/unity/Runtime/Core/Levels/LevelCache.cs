#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace NakamaPlaza
{
    /// <summary>Fetches levels, and keeps them by space and hash.</summary>
    internal sealed class LevelCache
    {
        private const int MaxCached = 16, MaxCalls = 20_000, MaxFailuresInARow = 40;
        private const double Wait = 250;

        // After this many pages, the rest come at half the server's rate of calls, which leaves room for the game's.
        private const int QuickPages = 20;
        private const double PageWait = 100;

        private readonly MainLoop _loop;
        private readonly Func<Task<Link>> _connected;

        /// <summary>In the order of last use.</summary>
        private readonly List<LevelInfo> _levels = new();

        /// <param name="loop">The kit's loop.</param>
        /// <param name="connected">Waits out a reconnect, and fails if the kit has stopped.</param>
        public LevelCache(MainLoop loop, Func<Task<Link>> connected) => (_loop, _connected) = (loop, connected);

        public async Task<LevelInfo> GetAsync(string? space, string? layoutHash)
        {
            LevelInfo level = _levels.Find(known => known.Space == space && known.LayoutHash == layoutHash) ?? await FetchAsync(space);
            _levels.RemoveAll(known => known.Space == level.Space);
            _levels.Add(level);
            if (_levels.Count > MaxCached) _levels.RemoveAt(0);
            return level;
        }

        private static bool IsPassing(string token) => token is Tokens.Closed or Tokens.RateLimited or Tokens.Unavailable or Tokens.Timeout or Tokens.Disconnected;

        private async Task<LevelInfo> FetchAsync(string? space)
        {
            var pages = new List<Json>();
            for (int calls = 0, failures = 0; calls < MaxCalls; calls++)
            {
                Link link = await _connected();
                try
                {
                    pages.Add(await link.CallAsync("plaza_layout", new Request { ["space"] = space, ["cursor"] = pages.LastOrDefault()["cursor"].Text }));
                    failures = 0;
                }
                catch (PlazaException error) when (IsPassing(error.Token) && failures < MaxFailuresInARow)
                {
                    failures++;
                    if (error.Token == Tokens.Closed) pages.Clear(); // The level has changed since the first page.
                    await _loop.Until(() => false, Wait);
                    continue;
                }
                if (pages[^1]["cursor"].Text.Length == 0)
                {
                    pages.Add(Json.Parse(string.Concat(pages.SelectMany(page => page["overflow"].Items).Select(part => part.Text))));
                    return new LevelInfo(pages);
                }
                if (calls >= QuickPages) await _loop.Until(() => false, PageWait);
            }
            throw new PlazaException(Tokens.Internal, "the level's pages have no end");
        }
    }
}
