package ground

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/matches/space"
)

// FuzzGround makes any faces, walls and obstacles, on a coarse grid where they often touch, and on a fine one where
// they nearly do. Nothing may panic, and a path on level ground must be one that can be walked.
func FuzzGround(f *testing.F) {
	f.Add([]byte("\x01\x00\x00\xf0\xf0\x00\x0d\x20\x20\x90\x20\x90\x90\x20\x90\x06\xa0\x00\xa0\xff"))
	f.Add([]byte("\x02\x10\x08\x70\x60\x00\x0c\x00\x00\x80\x00\x80\x80\x00\x80\x09\x20\x20\x40\x20\x30\x50"))
	f.Fuzz(tryLevel)
}

func TestLevelsOfRandomBytes(t *testing.T) {
	for seed := range 5 * *levels {
		data := make([]byte, 10+seed%60)
		_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(data)
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { tryLevel(t, data) })
	}
}

func tryLevel(t *testing.T, data []byte) {
	data = data[:min(len(data), 200)]
	next := func() (b byte) {
		if len(data) > 0 {
			b, data = data[0], data[1:]
		}
		return b
	}
	options := next()
	bumpy := options&4 != 0
	point := func() space.Vec {
		x, y := next(), next()
		p := xy(float64(x>>4)+float64(x&7)*0.003, float64(y>>4)+float64(y&7)*0.003)
		if bumpy {
			p.Z = float64(x&8)/20 + float64(y&8)/4
		}
		return p
	}
	s := Source{Min: xyz(0, 0, -1), Max: xyz(16, 16, 9), Radius: float64(options&3) / 4, Gravity: true}
	from, to := rounded(point()), rounded(point())
	var obstacles []*area.Area
	for len(data) > 0 {
		kind := next()
		corners := make([]space.Vec, 1+kind>>2&7)
		for i := range corners {
			corners[i] = point()
		}
		if kind&3 == 0 && options&8 != 0 {
			corners = corners[:min(len(corners), 3)]
		}
		switch shape := area.New(corners, float64(kind>>7), 3); kind & 3 {
		case 0:
			s.Faces = append(s.Faces, corners)
		case 1:
			s.Blocked = append(s.Blocked, shape)
		default:
			obstacles = append(obstacles, shape)
		}
	}
	g, err := New(s)
	if err != nil {
		return
	}
	if g, err = g.With(obstacles...); err != nil {
		t.Fatal(err)
	}
	g.Straight(from, to)
	g.Step(g.Stand(from, 0), Move{To: to, Time: 100}, DefaultLimits())
	path, err := g.Path(from, to)
	if errors.Is(err, ErrOffGround) {
		return
	}
	if err != nil || path.Outcome == Unfinished {
		t.Fatalf("got %v, %v", path, err)
	}
	if len(s.Faces) == 0 || len(s.Faces) == 1 && !bumpy {
		checkWalk(t, g, path)
	}
}
