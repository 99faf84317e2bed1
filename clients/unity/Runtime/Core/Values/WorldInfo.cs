#nullable enable

namespace NakamaPlaza
{
    /// <summary>One server, with its own copy of the public spaces.</summary>
    public sealed class WorldInfo
    {
        internal WorldInfo(Json json)
        {
            (Name, Address, Population, Capacity) = (json["world"].Text, json["address"].Text, json["population"].Int, json["capacity"].Int);
            (Current, Draining) = (json["current"].Bool, json["draining"].Bool);
        }

        /// <summary>Its name, as in <see cref="Friend.World"/>.</summary>
        public string Name { get; }

        /// <summary>What to give <see cref="Plaza.SwitchWorldAsync"/>.</summary>
        public string Address { get; }

        /// <summary>How many players it has.</summary>
        public int Population { get; }

        /// <summary>How many players it is meant for.</summary>
        public int Capacity { get; }

        /// <summary>Whether you are on it.</summary>
        public bool Current { get; }

        /// <summary>Whether it is shutting down.</summary>
        public bool Draining { get; }
    }
}
