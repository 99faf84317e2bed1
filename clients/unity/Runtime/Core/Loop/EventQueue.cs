#nullable enable
using System;
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>Keeps events until the kit's state is whole again, so that a handler may call anything, or throw.</summary>
    /// <remarks>An event's handlers are looked up when its turn comes, since an earlier event's handler may add some.</remarks>
    internal sealed class EventQueue
    {
        private readonly Queue<Action> _waiting = new();
        private readonly Action<Exception> _log;
        private EventQueue? _outlet;
        private bool _flushing;

        public EventQueue(Action<Exception> log) => _log = log;

        public void Raise(Func<Action?> handlers) => Raise(handlers, (Action handler) => handler());

        public void Raise<T>(Func<Action<T>?> handlers, T value) => Raise(handlers, (Action<T> handler) => handler(value));

        public void Raise<T1, T2>(Func<Action<T1, T2>?> handlers, T1 first, T2 second) =>
            Raise(handlers, (Action<T1, T2> handler) => handler(first, second));

        /// <summary>Passes what has waited here, and all that follows, on to another queue.</summary>
        public void DrainInto(EventQueue outlet)
        {
            _outlet = outlet;
            while (_waiting.Count > 0) outlet._waiting.Enqueue(_waiting.Dequeue());
        }

        public void Flush()
        {
            if (_flushing) return;
            _flushing = true;
            try
            {
                while (_waiting.Count > 0) _waiting.Dequeue()();
            }
            finally
            {
                _flushing = false;
            }
        }

        private void Raise<THandler>(Func<THandler?> handlers, Action<THandler> call) where THandler : Delegate =>
            (_outlet ?? this)._waiting.Enqueue(() =>
            {
                foreach (Delegate handler in handlers()?.GetInvocationList() ?? Array.Empty<Delegate>())
                {
                    try
                    {
                        call((THandler)handler);
                    }
                    catch (Exception error)
                    {
                        _log(error);
                    }
                }
            });
    }
}
