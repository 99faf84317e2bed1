package avatars

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	maxObstacleKeyBytes = 128
	maxObstacleCorners  = 64
	// obstacleBytesPerTick is about the size of one Obstacles message, which one more obstacle takes 1 KiB beyond at most.
	obstacleBytesPerTick = 8 << 10
)

// obstacle is the same shape for the ground and for clients.
type obstacle struct {
	area    *area.Area
	message *api.Obstacle
}

func newObstacle(given space.Obstacle) (*obstacle, error) {
	heights := space.Vec{X: given.Floor, Y: given.Ceiling}
	err := units.Check(heights)
	for _, corner := range given.Corners {
		err = cmp.Or(err, units.Check(corner))
	}
	switch count := len(given.Corners); {
	case given.Key == "" || len(given.Key) > maxObstacleKeyBytes || !utf8.ValidString(given.Key):
		err = fmt.Errorf("its key must have 1 to %d bytes of text", maxObstacleKeyBytes)
	case count < 3 || count > maxObstacleCorners:
		err = fmt.Errorf("it has %d corners, and must have from 3 to %d", count, maxObstacleCorners)
	case given.Floor > given.Ceiling:
		err = fmt.Errorf("its floor %v is above its ceiling %v", given.Floor, given.Ceiling)
	}
	if err != nil {
		return nil, fmt.Errorf("obstacle %.64q: %w", given.Key, err)
	}
	message := &api.Obstacle{Key: given.Key}
	floor, ceiling := math.Inf(-1), math.Inf(1)
	if given.Floor != given.Ceiling {
		message.Floor = round(given.Floor * 100)
		message.Ceiling = max(round(given.Ceiling*100), message.Floor+1)
		floor, ceiling = float64(message.Floor)/100, float64(message.Ceiling)/100
	}
	var corners []space.Vec
	for _, corner := range given.Corners {
		at := units.Centimetres(space.Vec{X: corner.X, Y: corner.Y})
		corners, message.Corners = append(corners, units.Metres(at)), append(message.Corners, at.Proto())
	}
	return &obstacle{area.New(corners, floor, ceiling), message}, nil
}

// noObstacles is what a client knows after a Welcome.
var noObstacles = &Level{}

// tellObstacles sends one message at most, so call it once in a tick. Changes that come while some wait are taken together.
func (a *avatar) tellObstacles() {
	v, c := a.venue, a.connection
	if len(c.obstacles) == 0 && c.level != v.Level {
		c.obstacles, c.level = v.obstaclesSince(c.level), v.Level
	}
	if len(c.obstacles) > 0 {
		a.tell(api.OpObstacles, c.obstacles[0])
		c.obstacles = c.obstacles[1:]
	}
}

// obstaclesSince returns the messages that lead from a level's obstacles to the present ones. All clients share them.
func (v *venue) obstaclesSince(known *Level) []*api.Obstacles {
	news, cached := v.obstacleNews[known]
	if cached {
		return news
	}
	size := 0
	withRoom := func(bytes int) *api.Obstacles {
		if len(news) == 0 || size >= obstacleBytesPerTick {
			news, size = append(news, &api.Obstacles{More: true}), 0
		}
		size += bytes + 3 // A tag and a length.
		return news[len(news)-1]
	}
	for _, key := range slices.Sorted(maps.Keys(known.obstacles)) {
		if v.Level.obstacles[key] == nil {
			message := withRoom(len(key))
			message.Removed = append(message.Removed, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(v.Level.obstacles)) {
		if o := v.Level.obstacles[key]; o != known.obstacles[key] {
			message := withRoom(proto.Size(o.message))
			message.Added = append(message.Added, o.message)
		}
	}
	if len(news) > 0 {
		news[len(news)-1].More = false
	}
	if v.obstacleNews == nil {
		v.obstacleNews = map[*Level][]*api.Obstacles{}
	}
	v.obstacleNews[known] = news
	return news
}
