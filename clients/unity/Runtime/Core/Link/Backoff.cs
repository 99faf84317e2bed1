#nullable enable
using System;

namespace NakamaPlaza
{
    /// <summary>The waits between tries to reconnect, in milliseconds: none, and then 0.5 s, doubling up to 15 s.</summary>
    internal sealed class Backoff
    {
        private const double First = 500, Longest = 15_000, Jitter = 0.25;

        private readonly Func<double> _random;
        private double _next;

        /// <param name="random">Gives a number from 0 to 1.</param>
        public Backoff(Func<double> random) => _random = random;

        public void Reset() => _next = 0;

        // The jitter spreads out a world's players, who all drop in the same instant when it restarts.
        public double Next()
        {
            double wait = _next * (1 - (Jitter * _random()));
            _next = Math.Clamp(_next * 2, First, Longest);
            return wait;
        }
    }
}
