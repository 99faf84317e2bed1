#nullable enable
using System;
using System.Diagnostics;

namespace NakamaPlaza
{
    /// <summary>Milliseconds that never go back, and that count a phone's sleep, through which a stopwatch can stand still.</summary>
    internal sealed class LocalClock
    {
        private const double LeastSleep = 2000;

        private readonly object _lock = new();
        private readonly Func<double> _steady, _wall;
        private double _wallLead, _slept;

        public LocalClock() : this(() => Stopwatch.GetTimestamp() * (1000.0 / Stopwatch.Frequency), () => DateTimeOffset.UtcNow.ToUnixTimeMilliseconds())
        {
        }

        public LocalClock(Func<double> steady, Func<double> wall) => (_steady, _wall, _wallLead) = (steady, wall, wall() - steady());

        public double Read()
        {
            lock (_lock)
            {
                double steady = _steady(), lead = _wall() - steady;
                if (lead - _wallLead > LeastSleep) _slept += lead - _wallLead;
                _wallLead = lead;
                return steady + _slept;
            }
        }
    }
}
