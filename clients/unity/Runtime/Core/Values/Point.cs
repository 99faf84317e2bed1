#nullable enable
using System;
using System.Numerics;

namespace NakamaPlaza
{
    /// <summary>
    /// A position in metres, or a velocity in metres a second, on Unity's axes: y is up. It converts to and from
    /// UnityEngine.Vector3 with no cast.
    /// </summary>
    public readonly partial struct Point
    {
        /// <summary>Makes a point from its three axes.</summary>
        public Point(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        /// <summary>The layout's x.</summary>
        public float X { get; }

        /// <summary>The height, which is the layout's z.</summary>
        public float Y { get; }

        /// <summary>The layout's y.</summary>
        public float Z { get; }

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X:F2}, {Y:F2}, {Z:F2})");

        internal static Point FromServer(Vector3 centimetres) => new(centimetres.X / 100, centimetres.Z / 100, centimetres.Y / 100);

        internal Vector3 ToServer(string parameter)
        {
            var centimetres = new Vector3(X * 100, Z * 100, Y * 100);
            // NaN fails every comparison.
            return Math.Abs(centimetres.X) <= Vec.Limit && Math.Abs(centimetres.Y) <= Vec.Limit && Math.Abs(centimetres.Z) <= Vec.Limit
                ? centimetres
                : throw new ArgumentOutOfRangeException(parameter, this, "Each axis must be a number within 100,000 of zero.");
        }
    }
}
