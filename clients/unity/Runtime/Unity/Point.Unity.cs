#nullable enable
using UnityEngine;

namespace NakamaPlaza
{
    public readonly partial struct Point
    {
        /// <summary>Gives the same point as Unity's own type.</summary>
        public static implicit operator Vector3(Point point) => new(point.X, point.Y, point.Z);

        /// <summary>Takes a point of Unity's own type.</summary>
        public static implicit operator Point(Vector3 vector) => new(vector.x, vector.y, vector.z);
    }
}
