using System.Buffers.Text;
using System.Net.Http.Headers;
using System.Text.Json.Nodes;

namespace NakamaPlaza.Tests;

/// <summary>A user, and Nakama's HTTP API.</summary>
internal sealed class Account(Uri server, string name, JsonNode session)
{
    private static readonly HttpClient Http = new(new SocketsHttpHandler { UseProxy = false, PooledConnectionLifetime = TimeSpan.Zero });
    private static readonly AuthenticationHeaderValue ServerKey = new("Basic", Convert.ToBase64String("defaultkey:"u8));

    public string Name => name;

    public string Token => (string)session["token"]!;

    public string RefreshToken => (string)session["refresh_token"]!;

    public JsonNode Claims => JsonNode.Parse(Base64Url.DecodeFromChars(Token.Split('.')[1]))!;

    public string UserId => (string)Claims["uid"]!;

    public static async Task<Account> CreateAsync(Uri server, string name)
    {
        name += Guid.NewGuid().ToString("N")[..8];
        var device = new JsonObject { ["id"] = name + "-device" };
        return new Account(server, name, await PostAsync(server, $"account/authenticate/device?username={name}", ServerKey, device));
    }

    public async Task RefreshAsync(Uri world) =>
        session = await PostAsync(world, "account/session/refresh", ServerKey, new JsonObject { ["token"] = RefreshToken });

    public Task<JsonNode> PostAsync(string path, JsonObject? body = null) => PostAsync(server, path, new("Bearer", Token), body);

    public Task<JsonNode> CallAsync(Uri world, string id, JsonObject request) => PostAsync(world, $"rpc/{id}?unwrap", new("Bearer", Token), request);

    private static async Task<JsonNode> PostAsync(Uri world, string path, AuthenticationHeaderValue authorization, JsonObject? body)
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, new Uri(world, $"/v2/{path}")) { Content = new StringContent(body?.ToJsonString() ?? "") };
        request.Headers.Authorization = authorization;
        using HttpResponseMessage response = await Http.SendAsync(request);
        string text = await response.Content.ReadAsStringAsync();
        return response.IsSuccessStatusCode ? JsonNode.Parse(text == "" ? "{}" : text)! : throw new HttpRequestException(text, null, response.StatusCode);
    }
}
