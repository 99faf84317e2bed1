#nullable enable
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>The avatar's stay in one space. It outlives sockets and matches.</summary>
    internal sealed class Visit
    {
        public Visit(MainLoop loop, SpaceInfo space, Link link)
        {
            (Space, Link) = (space, link);
            Viewer = new Viewer(loop, () => Send(Op.Resync, ClientMessages.Resync()));
        }

        public SpaceInfo Space { get; }

        public Viewer Viewer { get; }

        public Link Link { get; private set; }

        public string MatchId { get; private set; } = "";

        public uint Epoch { get; private set; }

        /// <summary>The top speed, in centimetres a second.</summary>
        public uint Speed { get; set; }

        public uint LastCorrection { get; private set; }

        /// <summary>A game has the avatar, and the space ignores its moves.</summary>
        public bool InGame { get; private set; }

        /// <summary>The animation number last sent, if the server still has it.</summary>
        public uint? Anim { get; set; }

        /// <summary>The portal that the avatar has stepped into, until it is through or has been refused. A drop ends neither.</summary>
        public Portal? Offer { get; set; }

        public LevelInfo? Level { get; set; }

        /// <summary>The hash for which <see cref="Level"/> was last asked for.</summary>
        public string? FollowedHash { get; set; }

        public Dictionary<string, LevelArea> Obstacles { get; } = new();

        public WalkedPath? Path { get; set; }

        /// <summary>Rises as a walk begins or ends, so that the answer to an earlier one is told apart.</summary>
        public uint Walk { get; private set; }

        public bool Live => !Link.Lost;

        public void Begin(Link link, string matchId, Proto.Welcome welcome)
        {
            (Link, MatchId, Epoch, Speed, InGame) = (link, matchId, welcome.Epoch, welcome.Speed, welcome.InGame);
            (LastCorrection, Anim) = (0, null);
            Viewer.Restart();
            EndWalk();
        }

        public void EndWalk() => (Path, Walk) = (null, Walk + 1);

        public void Take(Correction correction)
        {
            (LastCorrection, Path) = (correction.Number, null);
            if (correction.Reason is CorrectionReason.GameBegan or CorrectionReason.GameEnded)
            {
                (InGame, Anim) = (correction.Reason == CorrectionReason.GameBegan, null);
            }
        }

        public bool Send(long op, byte[] data)
        {
            Link.Send(MatchId, op, data);
            return Live;
        }

        public void Update()
        {
            Viewer.AskIfStale();
            Viewer.PingIfDue(Link, MatchId);
        }
    }
}
