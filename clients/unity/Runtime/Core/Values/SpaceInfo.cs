#nullable enable

namespace NakamaPlaza
{
    /// <summary>The space that your avatar is in.</summary>
    public sealed class SpaceInfo
    {
        internal SpaceInfo(string name, string instance, string layoutHash) => (Name, Instance, LayoutHash) = (name, instance, layoutHash);

        /// <summary>Its name in the layout.</summary>
        public string Name { get; }

        /// <summary>The key of its instance, or empty.</summary>
        public string Instance { get; }

        /// <summary>Changes when the server's layout does.</summary>
        public string LayoutHash { get; internal set; }
    }

    /// <summary>A portal that your avatar has stepped into.</summary>
    public sealed class Portal
    {
        internal Portal(Proto.Portal message) => (Name, Space, Instance) = (message.Name, message.Space, message.Instance);

        /// <summary>Its name in the layout, or empty if server code opened it.</summary>
        public string Name { get; }

        /// <summary>The space that it leads to.</summary>
        public string Space { get; }

        /// <summary>The instance that it leads to, or empty.</summary>
        public string Instance { get; }
    }
}
