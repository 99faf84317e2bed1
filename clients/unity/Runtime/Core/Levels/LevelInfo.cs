#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace NakamaPlaza
{
    /// <summary>What a game needs to draw a space and to collide in it, in metres on Unity's axes.</summary>
    public sealed class LevelInfo
    {
        private Terrain? _terrain;

        /// <param name="pages">The pages of plaza_layout, and last what their overflow held.</param>
        internal LevelInfo(IReadOnlyList<Json> pages)
        {
            Json One(string key) => pages.Select(page => page[key]).LastOrDefault(value => value.Exists);
            IEnumerable<Json> All(string key) => pages.SelectMany(page => page[key].Items);
            List<LevelArea> Areas(string key) => All(key).Select(entry => new LevelArea(entry)).ToList();
            List<LevelPlace> Places(string key) => All(key).Select(entry => new LevelPlace(entry)).ToList();

            (Space, LayoutHash, Gravity, Instanced) = (One("space").Text, One("layout_hash").Text, One("gravity").Bool, One("instanced").Bool);
            (Min, Max) = (PointOf(One("bounds")["min"]), PointOf(One("bounds")["max"]));
            (Floor, Ceiling) = HeightsOf(One("bounds")["height"]);
            (AgentRadius, Speed, CellSize) = (One("agent_radius").Real / 100, One("speed").Real / 100, One("cell_size").Real / 100);
            (PixelsPerMetre, Props) = (One("pixels_per_metre").Real, One("props").Plain);
            Walls = Areas("walls").Concat(All("boxes").Select(LevelArea.OfBox)).ToList();
            (Portals, Triggers) = (Areas("portals"), Areas("triggers"));
            (Spawns, Stations, Markers) = (Places("spawns"), Places("stations"), Places("markers"));
            Vertices = All("vertices").Select(PointOf).ToList();
            Faces = All("faces").Select(face => face.Items.Select(index => index.Int).ToList()).ToList();
            Neighbours = All("neighbours").Select(face => face.Items.Select(number => number.Int).ToArray()).ToList();
        }

        /// <summary>The space's name.</summary>
        public string Space { get; }

        /// <summary>Changes when the server's layout does.</summary>
        public string LayoutHash { get; }

        /// <summary>The least corner of the bounds, at the height 0.</summary>
        public Point Min { get; }

        /// <summary>The greatest corner of the bounds, at the height 0.</summary>
        public Point Max { get; }

        /// <summary>The lowest height that the bounds allow, which may be infinite.</summary>
        public float Floor { get; }

        /// <summary>The greatest height that the bounds allow, which may be infinite.</summary>
        public float Ceiling { get; }

        /// <summary>Whether avatars are kept on the ground, which is <see cref="Faces"/>, or else the height 0.</summary>
        public bool Gravity { get; }

        /// <summary>Whether the space has instances.</summary>
        public bool Instanced { get; }

        /// <summary>How far paths keep from walls.</summary>
        public float AgentRadius { get; }

        /// <summary>The usual top speed.</summary>
        public float Speed { get; }

        /// <summary>The side of the cells by which the server decides what is in view.</summary>
        public float CellSize { get; }

        /// <summary>The scale of a tile map, or 0. The editor's pixel of a point is (X, -Z) times this.</summary>
        public float PixelsPerMetre { get; }

        /// <summary>Your own properties, or null: dictionaries, lists and plain values, as <see cref="PlainJson.Parse"/> gives them.</summary>
        public object? Props { get; }

        /// <summary>Solid tiles are among them, merged into rectangles.</summary>
        public IReadOnlyList<LevelArea> Walls { get; }

        /// <summary>The ways to other spaces.</summary>
        public IReadOnlyList<LevelArea> Portals { get; }

        /// <summary>The areas that server code hears of.</summary>
        public IReadOnlyList<LevelArea> Triggers { get; }

        /// <summary>Where avatars arrive.</summary>
        public IReadOnlyList<LevelPlace> Spawns { get; }

        /// <summary>Where games are played.</summary>
        public IReadOnlyList<LevelPlace> Stations { get; }

        /// <summary>The editor's other objects.</summary>
        public IReadOnlyList<LevelPlace> Markers { get; }

        /// <summary>The corners of the navigation mesh.</summary>
        public IReadOnlyList<Point> Vertices { get; }

        /// <summary>Each is convex, counter-clockwise from above, and lists indexes into <see cref="Vertices"/>.</summary>
        public IReadOnlyList<IReadOnlyList<int>> Faces { get; }

        internal IReadOnlyList<int[]> Neighbours { get; }

        internal Terrain Terrain => _terrain ??= new Terrain(this);

        internal static Point PointOf(Json axes) => Point.FromServer(new Vector3(axes[0].Real, axes[1].Real, axes[2].Real));

        internal static (float, float) HeightsOf(Json heights) =>
            heights.Exists ? (heights[0].Real / 100, heights[1].Real / 100) : (float.NegativeInfinity, float.PositiveInfinity);
    }

    /// <summary>A polygon on the ground, between two heights: a wall, a portal, a trigger or an obstacle.</summary>
    public sealed class LevelArea
    {
        internal LevelArea(Json entry) : this(entry["name"].Text, entry["corners"].Items.Select(LevelInfo.PointOf))
        {
            (Floor, Ceiling) = LevelInfo.HeightsOf(entry["height"]);
            (To, Spawn, Instance, Props) = (entry["to"].Text, entry["spawn"].Text, entry["instance"].Text, entry["props"].Plain);
        }

        internal LevelArea(Proto.Obstacle obstacle) : this(obstacle.Key, obstacle.Corners.Select(corner => Point.FromServer(Vec.Of(corner).Real)))
        {
            if (obstacle.Floor != obstacle.Ceiling) (Floor, Ceiling) = (obstacle.Floor / 100f, obstacle.Ceiling / 100f);
        }

        private LevelArea(string name, IEnumerable<Point> corners) => (Name, Corners) = (name, corners.ToList());

        /// <summary>Its name, or an obstacle's key.</summary>
        public string Name { get; }

        /// <summary>Its outline, at the height 0.</summary>
        public IReadOnlyList<Point> Corners { get; }

        /// <summary>Its lowest height, which may be infinite.</summary>
        public float Floor { get; } = float.NegativeInfinity;

        /// <summary>Its greatest height, which may be infinite.</summary>
        public float Ceiling { get; } = float.PositiveInfinity;

        /// <summary>The space that a portal leads to.</summary>
        public string To { get; } = "";

        /// <summary>The spawn point that a portal leads to, or empty.</summary>
        public string Spawn { get; } = "";

        /// <summary>The instance that a portal leads to, or empty.</summary>
        public string Instance { get; } = "";

        /// <inheritdoc cref="LevelInfo.Props"/>
        public object? Props { get; }

        internal static LevelArea OfBox(Json box)
        {
            Point Corner(int right, int up) => Point.FromServer(new Vector3(box[0].Real + (right * box[2].Real), box[1].Real + (up * box[3].Real), 0));
            return new LevelArea("", new[] { Corner(0, 0), Corner(1, 0), Corner(1, 1), Corner(0, 1) });
        }
    }

    /// <summary>A spawn point, a station or a marker. What does not apply is empty or zero.</summary>
    public sealed class LevelPlace
    {
        internal LevelPlace(Json entry)
        {
            (Name, Position, Facing, Radius) = (entry["name"].Text, LevelInfo.PointOf(entry["at"]), Angles.ToYaw(entry["facing"].Real), entry["radius"].Real / 100);
            (PortalOnly, Game, Props) = (entry["portal_only"].Bool, entry["game"].Text, entry["props"].Plain);
            (Id, Class, Layer, Shape) = (entry["id"].Text, entry["class"].Text, entry["layer"].Text, entry["shape"].Text);
            Points = entry["points"].Items.Select(LevelInfo.PointOf).ToList();
        }

        /// <summary>Its name in the layout or the editor.</summary>
        public string Name { get; }

        /// <summary>Where it is.</summary>
        public Point Position { get; }

        /// <summary>Its yaw, in degrees.</summary>
        public float Facing { get; }

        /// <summary>The radius of a spawn point or a station.</summary>
        public float Radius { get; }

        /// <summary>Whether only a portal leads to this spawn point.</summary>
        public bool PortalOnly { get; }

        /// <summary>The game of a station.</summary>
        public string Game { get; }

        /// <summary>The editor's id of a marker.</summary>
        public string Id { get; }

        /// <summary>The editor's class of a marker.</summary>
        public string Class { get; }

        /// <summary>The editor's layer of a marker.</summary>
        public string Layer { get; }

        /// <summary>Of a marker: "point", "rect", "ellipse", "polygon" or "polyline".</summary>
        public string Shape { get; }

        /// <summary>The outline or the line of a marker.</summary>
        public IReadOnlyList<Point> Points { get; }

        /// <inheritdoc cref="LevelInfo.Props"/>
        public object? Props { get; }
    }
}
