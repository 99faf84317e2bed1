package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// The picture's sizes, in pixels. Each space fits a square, below the one before it.
const (
	side   = 1100.0
	margin = 40.0
)

const style = `text { font: 13px sans-serif; fill: #111; stroke: #fff; stroke-width: 3; paint-order: stroke }
path { stroke-linejoin: round; fill-rule: evenodd }
.bounds { fill: #eee; stroke: #888 } .walkable { fill: #bfe3b4; stroke: #bfe3b4 } .cut-off { fill: #f3d9a4; stroke: #f3d9a4 }
.wall { fill: #3d4451; stroke: #3d4451 } .spawn { fill: #0a8f3c; stroke: #fff } .station { fill: #e8590c40; stroke: #e8590c }
.portal { fill: #9c36b570; stroke: #9c36b5 } .trigger { fill: #1c7ed640; stroke: #1c7ed6 }
.marker { fill: none; stroke: #868e96; stroke-dasharray: 4 2 } .route { fill: none; stroke: #d6336c; stroke-width: 2 }
.unreachable { fill: none; stroke: #f00; stroke-width: 3 }`

// canvas draws one space.
type canvas struct {
	out        io.Writer
	origin     space.Vec
	scale, top float64
}

func scaleOf(s survey) float64 { return side / max(s.Max.X-s.Min.X, s.Max.Y-s.Min.Y) }

func heightOf(s survey) float64 { return math.Ceil((s.Max.Y-s.Min.Y)*scaleOf(s)) + 2*margin }

func draw(out io.Writer, surveys []survey) {
	height := margin
	for _, s := range surveys {
		height += heightOf(s)
	}
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g"><style>%s</style>`, side+2*margin, height, style)
	fmt.Fprintln(out, `<rect width="100%" height="100%" fill="#fff"/>`)
	for i, class := range []string{"walkable", "cut-off", "wall", "spawn", "portal", "trigger", "station", "route", "marker", "unreachable"} {
		x := margin + 110*float64(i)
		fmt.Fprintf(out, `<rect class="%s" x="%g" y="14" width="14" height="14"/><text x="%g" y="26">%[1]s</text>`+"\n", class, x, x+20)
	}
	top := 2 * margin
	for _, s := range surveys {
		canvas{out, space.Vec{X: s.Min.X, Y: s.Max.Y}, scaleOf(s), top}.space(s)
		top += heightOf(s)
	}
	fmt.Fprintln(out, "</svg>")
}

func (c canvas) space(s survey) {
	c.label(c.origin, fmt.Sprintf("%s: %.4g m by %.4g m", s.Name, s.Max.X-s.Min.X, s.Max.Y-s.Min.Y))
	c.path("bounds", "Z", []space.Vec{s.Min, {X: s.Max.X, Y: s.Min.Y}, s.Max, {X: s.Min.X, Y: s.Max.Y}})
	c.floors(s)
	for _, wall := range s.Ground.Walls() {
		c.path("wall", "Z", wall.Corners())
	}
	for _, m := range s.Markers {
		class, end := "marker", "Z"
		if m.Class == layout.Route {
			class = "route"
		}
		if m.Shape == "polyline" {
			end = ""
		}
		if m.Points == nil {
			c.circle(class, m.At, 4)
		} else {
			c.path(class, end, m.Points)
		}
		c.label(m.At, cmp.Or(m.Name, m.Class))
	}
	for _, trigger := range s.Triggers {
		c.path("trigger", "Z", trigger.Corners())
		c.label(middle(trigger.Corners()), trigger.Name)
	}
	for _, portal := range s.Portals {
		c.path("portal", "Z", portal.Corners())
		c.label(middle(portal.Corners()), portal.Name)
	}
	for _, station := range s.Stations {
		c.circle("station", station.At, station.Radius*c.scale)
		c.label(station.At, station.Name)
	}
	named := map[string]bool{}
	for _, spawn := range s.Spawns {
		if c.circle("spawn", spawn.At, 6); !named[spawn.Name] {
			c.label(spawn.At, spawn.Name)
		}
		named[spawn.Name] = true
	}
	for _, p := range s.unreachable {
		c.circle("unreachable", p.at, 14)
	}
}

// floors draws the higher over the lower, and darker.
func (c canvas) floors(s survey) {
	type floor struct {
		class  string
		face   []space.Vec
		height float64
	}
	var floors []floor
	for i, face := range slices.Concat(s.reached, s.cutOff) {
		floors = append(floors, floor{"walkable", face, middle(face).Z})
		if i >= len(s.reached) {
			floors[i].class = "cut-off"
		}
	}
	slices.SortStableFunc(floors, func(a, b floor) int { return cmp.Compare(a.height, b.height) })
	for _, f := range floors {
		c.path(f.class, "Z", f.face)
		if rise := f.height - floors[0].height; rise > 0.05 {
			fmt.Fprintf(c.out, `<path fill-opacity="%.2f" d="%sZ"/>`+"\n", 0.35*rise/max(floors[len(floors)-1].height-floors[0].height, 2), c.line(f.face))
		}
	}
}

func (c canvas) pixel(p space.Vec) (x, y float64) {
	return margin + (p.X-c.origin.X)*c.scale, c.top + (c.origin.Y-p.Y)*c.scale
}

func (c canvas) line(points []space.Vec) string {
	line := []byte("M")
	for _, p := range points {
		x, y := c.pixel(p)
		line = fmt.Appendf(line, "%.2f,%.2f ", x, y)
	}
	return string(line)
}

func (c canvas) path(class, end string, points []space.Vec) {
	fmt.Fprintf(c.out, `<path class="%s" d="%s%s"/>`+"\n", class, c.line(points), end)
}

func (c canvas) circle(class string, at space.Vec, radius float64) {
	x, y := c.pixel(at)
	fmt.Fprintf(c.out, `<circle class="%s" cx="%.2f" cy="%.2f" r="%.2f"/>`+"\n", class, x, y, radius)
}

func (c canvas) label(at space.Vec, text string) {
	if text == "" {
		return
	}
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder takes all.
	x, y := c.pixel(at)
	anchor := "middle"
	if x < 3*margin {
		anchor = "start"
	} else if x > side-margin {
		anchor = "end"
	}
	fmt.Fprintf(c.out, `<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>`+"\n", x, y-9, anchor, &escaped)
}
