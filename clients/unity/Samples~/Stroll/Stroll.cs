#nullable enable
using System;
using System.Collections.Generic;
using Nakama;
using UnityEngine;

namespace NakamaPlaza.Samples
{
    /// <summary>
    /// Put this on an empty GameObject in a scene with a camera, start the server with "make run", and press Play. The arrow keys
    /// walk, through the old Input Manager.
    /// </summary>
    public sealed class Stroll : MonoBehaviour
    {
        [SerializeField] private string _address = "http://127.0.0.1:7350";
        [SerializeField] private string _serverKey = "defaultkey";

        private readonly Dictionary<Entity, Transform> _bodies = new();
        private Plaza? _plaza;

        private async void Start()
        {
            var client = new Client(new Uri(_address), _serverKey, UnityWebRequestAdapter.Instance);
            ISession session = await client.AuthenticateDeviceAsync(Guid.NewGuid().ToString());
            ISocket socket = client.NewSocket();
            await socket.ConnectAsync(session);
            if (this == null) // Play has stopped meanwhile.
            {
                await socket.CloseAsync();
                return;
            }

            _plaza = new Plaza(client, session, socket);
            _plaza.Spawned += entity =>
                _bodies[entity] = GameObject.CreatePrimitive(entity.Kind == "player" ? PrimitiveType.Capsule : PrimitiveType.Cube).transform;
            _plaza.Despawned += entity =>
            {
                if (_bodies.Remove(entity, out Transform body) && body != null) Destroy(body.gameObject);
            };
            _plaza.Corrected += correction => transform.SetPositionAndRotation(correction.Position, Quaternion.Euler(0, correction.Facing, 0));
            _plaza.StateChanged += state => Debug.Log($"Plaza: {state}");
            if (!await _plaza.ResumeAsync()) await _plaza.EnterAsync();
        }

        private void Update()
        {
            if (_plaza == null) return;
            _plaza.Update();
            if (_plaza.CanMove) Walk(_plaza);

            foreach ((Entity entity, Transform body) in _bodies)
            {
                bool isSteered = entity == _plaza.Self && _plaza.CanMove;
                body.SetPositionAndRotation(
                    (isSteered ? transform.position : (Vector3)entity.Position) + Vector3.up,
                    isSteered ? transform.rotation : Quaternion.Euler(0, entity.Facing, 0));
            }
            Camera.main.transform.SetPositionAndRotation(transform.position + new Vector3(0, 14, -14), Quaternion.Euler(45, 0, 0));
        }

        private void OnDestroy()
        {
            _plaza?.Close();
            _ = _plaza?.Socket.CloseAsync();
        }

        // It knows no walls, so the server corrects it at each.
        private void Walk(Plaza plaza)
        {
            Vector3 way = new Vector3(Input.GetAxisRaw("Horizontal"), 0, Input.GetAxisRaw("Vertical")).normalized;
            transform.position += way * (plaza.Speed * Time.deltaTime);
            if (way != Vector3.zero) transform.rotation = Quaternion.LookRotation(way);
            plaza.Move(transform.position, transform.eulerAngles.y);
        }
    }
}
