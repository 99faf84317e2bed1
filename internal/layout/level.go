package layout

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/obj"
	"github.com/nakama-plaza/plaza/matches/space"
)

// level gathers what a space's ground is built from.
type level struct {
	ground.Source
	// meshFile and meshLines say where each of the faces is written.
	meshFile  string
	meshLines []int
}

// fileName returns the name of the file that a value refers to, or "".
func (p *parser) fileName(n *node) string {
	reference, _ := n.value.(string)
	if reference == "" {
		p.failAt(n, "must be the path of a file, in quotes")
		return ""
	}
	return files.Beside(p.name, reference)
}

func (p *parser) readNavmesh(s *Space, l *level, n *node) {
	if n == nil {
		return
	}
	if l.meshFile = p.fileName(n); l.meshFile == "" {
		return
	}
	text, err := p.files.Read(l.meshFile)
	if err != nil {
		p.failAt(n, "%v", err)
		return
	}
	mesh, err := obj.Read(l.meshFile, text)
	if err != nil {
		p.report(err)
		return
	}
	l.Faces, l.meshLines = mesh.Faces, mesh.Lines
	if mesh.Loose > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%s: ignored %d lines and points, which are not faces", l.meshFile, mesh.Loose))
	}
	for _, face := range mesh.Faces {
		p.takeCorners(face)
	}
}

// takeCorners adds a shape from another file to the layout's hash.
func (p *parser) takeCorners(corners []space.Vec) {
	data := binary.AppendUvarint(nil, uint64(len(corners)))
	for _, c := range corners {
		for _, value := range [...]float64{c.X, c.Y, c.Z} {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
	}
	p.taken.Write(data)
}

// build makes the space's ground and its indexes, and reports whether it could.
func (p *parser) build(s *Space, l *level, n *node) bool {
	l.Blocked = areasOf(s.Blocked, func(b *Blocked) *area.Area { return b.Area })
	var err error
	s.Ground, err = ground.New(l.Source)
	if bad, ok := errors.AsType[*ground.FaceError](err); ok {
		p.report(fmt.Errorf("%s:%d: this face %s", l.meshFile, l.meshLines[bad.Face], bad.Reason))
	} else if err != nil {
		p.failAt(n, "%v", err)
	} else {
		s.Min, s.Max = s.Ground.Bounds().Min, s.Ground.Bounds().Max
	}
	s.portalAreas = area.NewIndex(areasOf(s.Portals, func(p *Portal) *area.Area { return p.Area }))
	s.TriggerAreas = area.NewIndex(areasOf(s.Triggers, func(t *Trigger) *area.Area { return t.Area }))
	return err == nil
}

func areasOf[T any](list []T, of func(T) *area.Area) []*area.Area {
	areas := make([]*area.Area, len(list))
	for i, entry := range list {
		areas[i] = of(entry)
	}
	return areas
}
