#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace NakamaPlaza
{
    /// <summary>Merges what the presence stream and plaza_friends say of friends, and reports only differences.</summary>
    internal sealed class FriendList
    {
        private readonly Dictionary<string, Friend> _friends = new();
        private readonly Dictionary<string, long> _streamedAt = new();
        private readonly Action<Friend> _report;
        private long _streamCount;

        /// <summary>While a new socket's first list is coming: those who were online, and are not on it yet.</summary>
        private HashSet<string>? _unconfirmed;

        public FriendList(Action<Friend> report) => _report = report;

        public IReadOnlyDictionary<string, Friend> Friends => _friends;

        /// <summary>Whether a whole list has come, from either source.</summary>
        public bool Known { get; private set; }

        public void ExpectFirstList() => _unconfirmed = new HashSet<string>(_friends.Values.Where(friend => friend.Online).Select(friend => friend.UserId));

        public void TakeStream(Json message)
        {
            if (!message["friends"].Exists) return;
            foreach (Friend friend in Read(message["friends"].Items))
            {
                _streamedAt[friend.UserId] = ++_streamCount;
                _unconfirmed?.Remove(friend.UserId);
                Put(friend);
            }
            if (_unconfirmed == null || message["more"].Bool) return;
            foreach (string userId in _unconfirmed) MarkOffline(userId);
            (_unconfirmed, Known) = (null, true);
        }

        public async Task<IReadOnlyList<Friend>> FetchAsync(Link link)
        {
            long began = _streamCount;
            var listed = new Dictionary<string, Friend>();
            foreach (Friend friend in Read(await link.ListAsync("plaza_friends", "friends"))) listed[friend.UserId] = friend;

            // What the stream has said meanwhile is at least as new as the pages.
            foreach (string userId in listed.Keys.Union(_friends.Keys).Where(id => _streamedAt.GetValueOrDefault(id) <= began).ToList())
            {
                if (listed.TryGetValue(userId, out Friend? friend))
                {
                    Put(friend);
                    continue;
                }
                MarkOffline(userId);
                _friends.Remove(userId);
                _streamedAt.Remove(userId);
            }
            Known = true;
            return _friends.Values.ToList();
        }

        private static IEnumerable<Friend> Read(IEnumerable<Json> entries) =>
            entries.Select(entry => new Friend(entry)).Where(friend => friend.UserId.Length > 0);

        private void MarkOffline(string userId)
        {
            if (_friends.TryGetValue(userId, out Friend? friend) && friend.Online) Put(new Friend(userId, friend.Username));
        }

        private void Put(Friend friend)
        {
            if (_friends.TryGetValue(friend.UserId, out Friend? known) && known.SameAs(friend)) return;
            _report(_friends[friend.UserId] = friend);
        }
    }
}
