using System.Collections.Concurrent;

namespace NakamaPlaza.Tests;

/// <summary>Runs what is posted once a frame on one thread, as Unity's synchronization context does.</summary>
internal sealed class PlayerLoop : SynchronizationContext
{
    private readonly ConcurrentQueue<(SendOrPostCallback Callback, object? State)> _posted = new();

    public PlayerLoop() => SetSynchronizationContext(this);

    public override void Post(SendOrPostCallback d, object? state) => _posted.Enqueue((d, state));

    public void RunPosted()
    {
        for (int left = _posted.Count; left > 0 && _posted.TryDequeue(out var posted); left--) posted.Callback(posted.State);
    }
}
