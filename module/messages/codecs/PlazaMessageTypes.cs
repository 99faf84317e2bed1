// The kinds of message, of which the generated files beside this one declare instances.
#nullable enable
using System;
using System.Text;

namespace GameMessages
{
    /// <summary>The value of a message that has no data.</summary>
    public readonly struct Nothing
    {
    }

    /// <summary>Converts between a value and its bytes.</summary>
    public abstract class Coded<T>
    {
        private readonly Codec<T> _codec;

        private protected Coded(Codec<T> codec) => _codec = codec;

        /// <summary>Returns the bytes of a value.</summary>
        /// <exception cref="FormatException">A number is not finite. The message names the field.</exception>
        public byte[] Encode(T value) => value is Nothing ? Array.Empty<byte>() : Encoding.UTF8.GetBytes(NakamaPlaza.PlainJson.Write(_codec.Write(value)));

        /// <summary>Returns the value of some bytes. None give the zero value.</summary>
        /// <exception cref="FormatException">The bytes are of another type.</exception>
        public T Decode(ReadOnlySpan<byte> data) => _codec.Read(data.IsEmpty ? null : NakamaPlaza.PlainJson.Parse(Encoding.UTF8.GetString(data)));
    }

    /// <summary>A message. Each call that adds a handler returns what removes it when it is disposed.</summary>
    public abstract class MessageType<T> : Coded<T>
    {
        private protected MessageType(uint type, Codec<T> codec) : base(codec) => Type = type;

        /// <summary>The type number.</summary>
        public uint Type { get; }

        /// <summary>Gives the value of a payload, unless that is another message.</summary>
        public bool TryRead(NakamaPlaza.Payload payload, out T value)
        {
            value = payload.Type == Type ? Decode(payload.Data) : default!;
            return payload.Type == Type;
        }

        private protected IDisposable Listen(Action<T> handler, Action<Action<NakamaPlaza.Payload>> add, Action<Action<NakamaPlaza.Payload>> remove)
        {
            Action<NakamaPlaza.Payload> filter = payload =>
            {
                if (TryRead(payload, out T value)) handler(value);
            };
            add(filter);
            return new Subscription(() => remove(filter));
        }
    }

    /// <summary>What a player sends to a game.</summary>
    public sealed class InputType<T> : MessageType<T>
    {
        internal InputType(uint type, Codec<T> codec) : base(type, codec) { }

        /// <summary>Sends it as Game.Send does, and returns its number.</summary>
        public ulong Send(NakamaPlaza.Game game, T value) => game.Send(Type, Encode(value));
    }

    /// <summary>A game's view.</summary>
    public sealed class ViewType<T> : MessageType<T>
    {
        internal ViewType(uint type, Codec<T> codec) : base(type, codec) { }

        /// <summary>Hears each change of what spectators see, in a game or a watch.</summary>
        public IDisposable OnPublic(NakamaPlaza.Round round, Action<T> handler) =>
            Listen(handler, filter => round.PublicViewChanged += filter, filter => round.PublicViewChanged -= filter);

        /// <summary>Hears each whole view of your own seat.</summary>
        public IDisposable OnSnapshot(NakamaPlaza.Game game, Action<T> handler) =>
            Listen(handler, filter => game.SnapshotReceived += filter, filter => game.SnapshotReceived -= filter);

        /// <summary>Hears each whole view of your seat in a past round.</summary>
        public IDisposable OnSnapshot(NakamaPlaza.Watch watch, Action<T> handler) =>
            Listen(handler, filter => watch.SnapshotReceived += filter, filter => watch.SnapshotReceived -= filter);
    }

    /// <summary>A game's event.</summary>
    public sealed class EventType<T> : MessageType<T>
    {
        internal EventType(uint type, Codec<T> codec) : base(type, codec) { }

        /// <summary>Hears it in a game or a watch.</summary>
        public IDisposable On(NakamaPlaza.Round round, Action<T> handler) =>
            Listen(handler, filter => round.EventReceived += filter, filter => round.EventReceived -= filter);
    }

    /// <summary>A message between a player and a space's server code.</summary>
    public abstract class SpaceMessageType<T> : MessageType<T>
    {
        private protected SpaceMessageType(uint type, Codec<T> codec) : base(type, codec) { }

        /// <summary>Its op code on the space's match.</summary>
        public long Op => 1000L + Type;
    }

    /// <summary>What a player sends to a space's server code.</summary>
    public sealed class RequestType<T> : SpaceMessageType<T>
    {
        internal RequestType(uint type, Codec<T> codec) : base(type, codec) { }

        /// <summary>Sends it as Plaza.SendToSpace does, and returns false if it was not sent.</summary>
        public bool Send(NakamaPlaza.Plaza plaza, T value) => plaza.SendToSpace(Type, Encode(value));
    }

    /// <summary>What a space's server code sends.</summary>
    public sealed class SpaceEventType<T> : SpaceMessageType<T>
    {
        internal SpaceEventType(uint type, Codec<T> codec) : base(type, codec) { }

        /// <summary>Hears it in any space.</summary>
        public IDisposable On(NakamaPlaza.Plaza plaza, Action<T> handler) =>
            Listen(handler, filter => plaza.SpaceMessageReceived += filter, filter => plaza.SpaceMessageReceived -= filter);
    }

    /// <summary>The state of one kind of entity.</summary>
    public sealed class StateType<T> : Coded<T>
    {
        internal StateType(string kind, Codec<T> codec) : base(codec) => Kind = kind;

        /// <summary>The kind of the entities that have it.</summary>
        public string Kind { get; }

        /// <summary>Gives the state of an entity, unless that is of another kind.</summary>
        public bool TryRead(NakamaPlaza.Entity entity, out T value)
        {
            value = entity.Kind == Kind ? Decode(entity.State) : default!;
            return entity.Kind == Kind;
        }
    }

    /// <summary>Sends messages that have no data.</summary>
    public static class NothingExtensions
    {
        /// <summary>Sends an input, and returns its number.</summary>
        public static ulong Send(this InputType<Nothing> input, NakamaPlaza.Game game) => input.Send(game, default);

        /// <summary>Sends a request, and returns false if it was not sent.</summary>
        public static bool Send(this RequestType<Nothing> request, NakamaPlaza.Plaza plaza) => request.Send(plaza, default);
    }

    internal sealed class Subscription : IDisposable
    {
        private readonly Action _end;

        public Subscription(Action end) => _end = end;

        public void Dispose() => _end();
    }
}
