#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace NakamaPlaza
{
    /// <summary>How a round ended.</summary>
    public sealed class GameResult
    {
        private readonly List<Standing> _standings = new();

        internal GameResult(Proto.GameStatus status, Proto.Result result)
        {
            (GameId, Game, Data, Aborted, Final) = (status.GameId, status.Game, result.Data, result.Aborted, result.Final);
            _standings.AddRange(result.Standings.Select(standing => new Standing(standing)));
        }

        internal GameResult(Json json)
        {
            (GameId, Game, Data, Aborted) = (json["game_id"].Text, json["game"].Text, json["data"].Bytes, json["aborted"].Text);
            Final = json["status"].Text == "final";
            _standings.AddRange(json["standings"].Items.Select(standing => new Standing(standing)));
        }

        /// <summary>Names the round.</summary>
        public string GameId { get; }

        /// <summary>The game's name, such as "tag".</summary>
        public string Game { get; }

        /// <summary>All who took part, bots and leavers too.</summary>
        public IReadOnlyList<Standing> Standings => _standings;

        /// <summary>The game's own data.</summary>
        public byte[] Data { get; }

        /// <summary>Empty if the round finished; otherwise a token that says why not.</summary>
        public string Aborted { get; }

        /// <summary>Whether it has been stored, and cannot be lost.</summary>
        public bool Final { get; }
    }

    /// <summary>What a round came to for one player. A later server may have more outcomes.</summary>
    public enum Outcome
    {
        /// <summary>The game gave none.</summary>
        Unspecified,
        /// <summary>A win.</summary>
        Won,
        /// <summary>A loss.</summary>
        Lost,
        /// <summary>A draw.</summary>
        Drew,
        /// <summary>The player left before the end.</summary>
        Left,
    }

    /// <summary>How one player did.</summary>
    public sealed class Standing
    {
        internal Standing(Proto.Standing message)
        {
            (UserId, Seat, Team, Rank) = (message.UserId, (int)message.Seat, (int)message.Team, (int)message.Rank);
            (Score, Outcome, Bot) = (message.Score, (Outcome)message.Outcome, message.Bot);
        }

        internal Standing(Json json)
        {
            (UserId, Seat, Team, Rank) = (json["user_id"].Text, json["seat"].Int, json["team"].Int, json["rank"].Int);
            (Score, Bot) = (json["score"].Long, json["bot"].Bool);
            Outcome = json["outcome"].Text switch
            {
                "won" => Outcome.Won,
                "lost" => Outcome.Lost,
                "drew" => Outcome.Drew,
                "left" => Outcome.Left,
                _ => Outcome.Unspecified,
            };
        }

        /// <summary>The player, or empty for a bot.</summary>
        public string UserId { get; }

        /// <summary>The number of the seat.</summary>
        public int Seat { get; }

        /// <summary>The number of the team.</summary>
        public int Team { get; }

        /// <summary>1 is first; 0 is unranked.</summary>
        public int Rank { get; }

        /// <summary>The score that the game gave.</summary>
        public long Score { get; }

        /// <summary>What the round came to.</summary>
        public Outcome Outcome { get; }

        /// <summary>Whether the game played this seat itself.</summary>
        public bool Bot { get; }
    }
}
