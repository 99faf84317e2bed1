#nullable enable
using System;
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>Numbers a player's inputs, and keeps them until the game has acknowledged them.</summary>
    internal sealed class InputQueue
    {
        private const int Capacity = 256;

        private readonly List<(ulong Number, byte[] Message)> _waiting = new();
        private ulong _lastNumber;
        private int _sent;

        public ulong Add(uint type, ReadOnlySpan<byte> data)
        {
            if (_waiting.Count == Capacity) throw new PlazaException(Tokens.Full, $"{Capacity} inputs wait to be acknowledged");
            _waiting.Add((_lastNumber + 1, ClientMessages.GameInput(_lastNumber + 1, type, data)));
            return ++_lastNumber;
        }

        /// <summary>Takes the last number that the game has handled, which may be from an earlier launch or another device.</summary>
        public void Acknowledge(ulong number)
        {
            _lastNumber = Math.Max(_lastNumber, number);
            int handled = 0;
            while (handled < _waiting.Count && _waiting[handled].Number <= number) handled++;
            _waiting.RemoveRange(0, handled);
            _sent = Math.Max(0, _sent - handled);
        }

        public void SendAllAgain() => _sent = 0;

        /// <summary>Sends as many as the server's rate limit has room for.</summary>
        public void Flush(Link link, string matchId)
        {
            while (_sent < _waiting.Count && link.HasRoom) link.Send(matchId, Op.GameInput, _waiting[_sent++].Message);
        }
    }
}
