// Package obj reads the faces of a Wavefront OBJ file, as a navigation mesh.
package obj

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nakama-plaza/plaza/matches/space"
)

// Limits of a file.
const (
	MaxMetres   = 50_000
	MaxVertices = 2_000_000
	MaxFaces    = 500_000
	MaxCorners  = 2_000_000
)

// Mesh is what a file holds.
type Mesh struct {
	// Faces are on Plaza's axes: the file's x, y, z is x, -z, y.
	Faces [][]space.Vec
	// Lines has the line of each face.
	Lines []int
	// Loose counts the statements of lines and points, which nobody can stand on.
	Loose int
}

type reader struct {
	Mesh
	vertices []space.Vec
	// corners has the vertex numbers of each face, which may be those of vertices further down.
	corners [][]int
	total   int
}

// Read reads the text of a file. An error starts with the name and the line.
func Read(name string, text []byte) (*Mesh, error) {
	var r reader
	var fields []string
	number, first := 0, 1
	for line := range strings.Lines(string(text) + "\n\n") {
		number++
		line, _, _ = strings.Cut(line, "#")
		line, continued := strings.CutSuffix(strings.TrimSpace(line), `\`)
		for field := range strings.FieldsSeq(line) {
			if fields = append(fields, field); len(fields) > MaxCorners {
				return nil, fmt.Errorf("%s:%d: a statement has more than %d parts", name, first, MaxCorners)
			}
		}
		// A Windows folder may end the name of a material library, and joins no lines.
		if continued && len(fields) > 0 && fields[0] != "mtllib" {
			continue
		}
		if len(fields) > 0 {
			if err := r.statement(fields[0], fields[1:], first); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, first, err)
			}
		}
		fields, first = fields[:0], number+1
	}
	if len(r.corners) == 0 {
		return nil, fmt.Errorf("%s: there are no faces, which are lines such as \"f 1 2 3\"", name)
	}
	for i, corners := range r.corners {
		face := make([]space.Vec, len(corners))
		for j, vertex := range corners {
			if vertex > len(r.vertices) {
				return nil, fmt.Errorf("%s:%d: there is no vertex %d; the file has %d", name, r.Lines[i], vertex, len(r.vertices))
			}
			face[j] = r.vertices[vertex-1]
		}
		r.Faces = append(r.Faces, face)
	}
	return &r.Mesh, nil
}

func (r *reader) statement(keyword string, values []string, line int) error {
	switch keyword {
	case "v":
		return r.vertex(values)
	case "f", "fo":
		r.Lines = append(r.Lines, line)
		return r.face(values)
	case "l", "p":
		r.Loose++
	case "vt", "vn", "vp", "o", "g", "s", "mg", "mtllib", "usemtl", "maplib", "usemap", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj":
	case "cstype", "curv", "curv2", "surf":
		return errors.New("curves and free-form surfaces are not read; convert them to a mesh")
	default:
		return fmt.Errorf("%.40q is not a statement of an OBJ mesh", keyword)
	}
	return nil
}

// vertex reads x, y and z. A weight or a colour may follow.
func (r *reader) vertex(values []string) error {
	if len(r.vertices) == MaxVertices {
		return fmt.Errorf("there are more than %d vertices", MaxVertices)
	}
	if count := len(values); count != 3 && count != 4 && count != 6 && count != 7 {
		return fmt.Errorf("a vertex has x, y and z, and this has %d values", count)
	}
	var xyz [3]float64
	for i := range xyz {
		// An export script in C# writes the decimal comma of its machine's language.
		value, err := strconv.ParseFloat(strings.Replace(values[i], ",", ".", 1), 64)
		if err != nil || !(math.Abs(value) <= MaxMetres) {
			return fmt.Errorf("%.40q is not a number from -%d to %[2]d", values[i], MaxMetres)
		}
		xyz[i] = value
	}
	// Adding to zero keeps -0 out.
	r.vertices = append(r.vertices, space.Vec{X: 0 + xyz[0], Y: 0 - xyz[2], Z: 0 + xyz[1]})
	return nil
}

func (r *reader) face(values []string) error {
	switch r.total += len(values); {
	case len(values) < 3:
		return fmt.Errorf("a face has at least 3 corners, and this has %d", len(values))
	case len(r.corners) == MaxFaces || r.total > MaxCorners:
		return fmt.Errorf("there are more than %d faces, or more than %d corners", MaxFaces, MaxCorners)
	}
	corners := make([]int, len(values))
	for i, value := range values {
		position, _, _ := strings.Cut(value, "/")
		vertex, err := strconv.Atoi(position)
		switch {
		case err != nil || vertex == 0:
			return fmt.Errorf("%.40q is not the number of a vertex; the first is 1", value)
		case vertex < -len(r.vertices):
			return fmt.Errorf("there is no vertex %d; only %d come before this face", vertex, len(r.vertices))
		case vertex < 0:
			vertex += len(r.vertices) + 1
		}
		corners[i] = vertex
	}
	r.corners = append(r.corners, corners)
	return nil
}
