#nullable enable
using System;
using System.Text;

namespace NakamaPlaza
{
    /// <summary>An input that the server has yet to acknowledge, and when it takes effect on the game's clock.</summary>
    internal sealed class PendingInput
    {
        private (double X, double Y)? _direction;
        private bool _parsed;

        public PendingInput(ulong number, long clock, Payload payload) => (Number, Clock, Payload) = (number, clock, payload);

        public ulong Number { get; }

        public long Clock { get; }

        public Payload Payload { get; }

        public bool Refused { get; set; }

        /// <summary>Its data as that of a steering input, or null if the server will refuse it as one.</summary>
        public (double X, double Y)? Direction
        {
            get
            {
                if (!_parsed) (_direction, _parsed) = (Parse(Payload.Data), true);
                return _direction;
            }
        }

        private static (double, double)? Parse(byte[] data)
        {
            try
            {
                Json json = Json.Parse(Encoding.UTF8.GetString(data));
                (double x, double y) = (Axis(json[json.Has("x") ? "x" : "X"]), Axis(json[json.Has("y") ? "y" : "Y"]));
                return json.Plain is System.Collections.IDictionary && double.IsFinite(x) && double.IsFinite(y) ? DriveRules.Limited(x, y) : null;
            }
            catch (FormatException)
            {
                return null;
            }
        }

        private static double Axis(Json value) => value.Plain switch { null => 0, long whole => whole, ulong large => large, double real => real, _ => double.NaN };
    }
}
