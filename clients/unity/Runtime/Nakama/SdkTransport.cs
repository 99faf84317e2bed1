#nullable enable
using System;
using System.Threading.Tasks;
using Nakama;

namespace NakamaPlaza
{
    /// <summary>The game's Nakama client and session.</summary>
    internal sealed class SdkTransport : ITransport
    {
        private static readonly TimeSpan ExpiryMargin = TimeSpan.FromSeconds(10);

        // The kit has its own backoff, and the SDK's waits on a timer, which WebGL lacks.
        private static readonly RetryConfiguration NoRetries = new(baseDelayMs: 0, maxRetries: 0);

        private readonly PlazaOptions _options;

        public SdkTransport(IClient client, ISession session, ISocket socket, PlazaOptions options) =>
            (Current, Session, _options) = (new SdkConnection(client, socket), session, options);

        public SdkConnection Current { get; private set; }

        public ISession Session { get; set; }

        public string UserId => Session.UserId;

        public bool TokenExpired => Session.HasExpired(DateTime.UtcNow + ExpiryMargin);

        public async Task<bool> RefreshAsync()
        {
            if (string.IsNullOrEmpty(Session.RefreshToken))
            {
                return Session.IsExpired ? throw new PlazaException(Tokens.Forbidden, "the session has no refresh token") : false;
            }
            try
            {
                Session = await Current.Client.SessionRefreshAsync(Session, retryConfiguration: NoRetries);
                return true;
            }
            catch (ApiResponseException error) when (error.StatusCode is 400 or 401 or 403 or 404 && error.GrpcStatusCode > 0)
            {
                // Without a gRPC code the answer is not Nakama's, but perhaps a captive portal's.
                throw new PlazaException(error.Message switch
                {
                    "User account banned." => Tokens.Banned,
                    "User account not found." => Tokens.Deleted,
                    _ => Tokens.Forbidden,
                }, error.Message, error);
            }
        }

        public async Task<string> RpcAsync(string id, string payload)
        {
            try
            {
                return (await Current.Client.RpcAsync(Session, id, payload, NoRetries)).Payload;
            }
            catch (ApiResponseException error) when (PlazaException.FromServer(error.Message) is { Token: not (Tokens.Internal or Tokens.NotFound) } refusal)
            {
                throw refusal;
            }
        }

        public IConnection Create(Uri? world)
        {
            IClient client = Current.Client;
            if (world != null) client = _options.NewClient?.Invoke(world) ?? UnityDefaults.NewClient(world, client);
            (ISocket socket, Action? release) = _options.NewSocket == null ? UnityDefaults.NewSocket(client) : (_options.NewSocket(client), null);
            return new SdkConnection(client, socket, () => _options.Connect?.Invoke(socket, Session) ?? socket.ConnectAsync(Session), release);
        }

        public void Adopt(IConnection connection) => Current = (SdkConnection)connection;
    }
}
