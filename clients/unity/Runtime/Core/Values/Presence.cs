#nullable enable
using System;

namespace NakamaPlaza
{
    /// <summary>A mutual friend. A change brings a new object. Text that does not apply is empty.</summary>
    public sealed class Friend
    {
        internal Friend(Json json) : this(json["user_id"].Text, json["username"].Text)
        {
            (Online, Joinable) = (json["online"].Bool, json["joinable"].Bool);
            (World, Space, Game, Text) = (json["world"].Text, json["space"].Text, json["game"].Text, json["text"].Text);
            if (json["last_seen"].Long is > 0 and <= uint.MaxValue) LastSeen = DateTimeOffset.FromUnixTimeSeconds(json["last_seen"].Long);
        }

        internal Friend(string userId, string username) => (UserId, Username) = (userId, username);

        /// <summary>Their Nakama user id.</summary>
        public string UserId { get; }

        /// <summary>Their Nakama username.</summary>
        public string Username { get; }

        /// <summary>Whether they are online, and not invisible.</summary>
        public bool Online { get; }

        /// <summary>The world that they are on.</summary>
        public string World { get; } = "";

        /// <summary>The space that they are in.</summary>
        public string Space { get; } = "";

        /// <summary>The name of the game that they play.</summary>
        public string Game { get; } = "";

        /// <summary>Whether <see cref="Plaza.BackfillAsync"/> can get you a seat in their round.</summary>
        public bool Joinable { get; }

        /// <summary>Their status, in their own words.</summary>
        public string Text { get; } = "";

        /// <summary>When a friend who is offline was last seen, if that is known.</summary>
        public DateTimeOffset? LastSeen { get; }

        internal bool SameAs(Friend other) => (Username, Online, World, Space, Game, Joinable, Text, LastSeen)
            == (other.Username, other.Online, other.World, other.Space, other.Game, other.Joinable, other.Text, other.LastSeen);
    }

    /// <summary>What your friends are shown of you.</summary>
    public sealed class PlayerStatus
    {
        internal PlayerStatus(Json json) => (Invisible, Text) = (json["invisible"].Bool, json["text"].Text);

        /// <summary>Whether you look offline to them.</summary>
        public bool Invisible { get; }

        /// <summary>Your words, as the server's filter has left them.</summary>
        public string Text { get; }
    }

    /// <summary>A private message from a friend.</summary>
    public sealed class FriendMessage
    {
        internal FriendMessage(Json json) => (Id, From, Text) = (json["id"].Text, json["from"].Text, json["text"].Text);

        /// <summary>The id that the sender or the server gave it.</summary>
        public string Id { get; }

        /// <summary>The sender's user id.</summary>
        public string From { get; }

        /// <summary>The sender's words.</summary>
        public string Text { get; }
    }

    /// <summary>News of your ticket or reservation, or an operator's announcement.</summary>
    public sealed class Notice
    {
        internal Notice(Json json) => (Type, Game, Text) = (json["type"].Text, json["game"].Text, json["text"].Text);

        internal Notice(string type, string game) => (Type, Game, Text) = (type, game, "");

        /// <summary>What has happened, such as "queued", "ticket_expired" or "announcement". A later server may have more types.</summary>
        public string Type { get; }

        /// <summary>The name of the game that it is about, or empty.</summary>
        public string Game { get; }

        /// <summary>The words of an announcement, or the reason for a kick or a ban; or empty.</summary>
        public string Text { get; }
    }
}
