package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkLoadTiles reads rooms of 10 by 10 tiles, each with two doors and a crate.
func BenchmarkLoadTiles(b *testing.B) {
	for _, side := range []int{316, 1000} {
		random, gids := rand.New(rand.NewPCG(1, 2)), make([]uint32, side*side)
		for i := range gids {
			x, y := i%side%10, i/side%10
			if gids[i] = 1; x == 0 && y/2 != 2 || y == 0 && x/2 != 2 || random.IntN(100) == 0 {
				gids[i] = 2
			}
		}
		f := folder{"m.tmx": tmx(side, side, `<layer><data encoding="base64" compression="zlib">`+packed("zlib", gids...)+`</data></layer>`)}
		b.Run(fmt.Sprintf("%dx%[1]d", side), func(b *testing.B) {
			for b.Loop() {
				f.mustLoad(b, "m.tmx")
			}
		})
	}
}

// manyShapes returns 15 spaces with so many walls, and as many spawn points.
func manyShapes(count int) string {
	var walls, spawns, spaces []string
	for i := range count {
		x, y := i%100*5, i/100*5
		walls = append(walls, fmt.Sprintf(`{"name": "wall-%d", "rect": {"min": [%d, %d], "max": [%d, %d]}}`, i, x, y, x+2, y+2))
		spawns = append(spawns, fmt.Sprintf(`{"at": [%d.5, %d.5], "facing": 90}`, x+3, y+3))
	}
	for i := range 15 {
		spaces = append(spaces, fmt.Sprintf(`{"name": "s%d", "bounds": {"min": [0, 0], "max": [500, 500]}, "blocked": [%s], "spawns": [%s]}`,
			i, strings.Join(walls, ","), strings.Join(spawns, ",")))
	}
	return `{"version": 1, "spaces": [` + strings.Join(spaces, ",") + `]}`
}

func BenchmarkLoadJSON(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		f := folder{"l.json": manyShapes(count)}
		b.Run(fmt.Sprintf("%.1fMB", float64(len(f["l.json"]))/1e6), func(b *testing.B) {
			for b.Loop() {
				f.mustLoad(b, "l.json")
			}
		})
	}
}
