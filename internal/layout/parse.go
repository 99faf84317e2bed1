package layout

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/layout/files"
)

// Defaults, in metres.
const (
	defaultSpeed         = 6
	defaultCellSize      = 32
	defaultStationRadius = 5
	defaultAgentRadius   = 0.25
	defaultTileSize      = 1
)

// parser builds a Layout from a document.
type parser struct {
	document
	files            *files.Set
	games            []string
	spaces, stations map[string]*node
	// taken hashes what is taken from other files.
	taken hash.Hash
	// builds make the ground of each space, and crossChecks compare one part with another. Each runs only if all before
	// it went well, so that no mistake is reported a second time through its effects.
	builds      []func()
	crossChecks []func(*Layout)
}

// layout reads the text of a layout file. An error has a line for each mistake, with its place and its cause.
func (p *parser) layout(name string, data []byte) (*Layout, error) {
	p.name, p.spaces, p.stations, p.taken = name, map[string]*node{}, map[string]*node{}, sha256.New()
	root, layout := p.read(data), &Layout{byName: map[string]*Space{}}
	if root != nil && p.knownVersion(root) && p.object(root, "version!", "spaces!", "$schema") {
		for _, n := range p.list(root.get("spaces"), 1, maxListed) {
			if s := p.space(n); s != nil {
				layout.Spaces, layout.byName[s.Name] = append(layout.Spaces, s), s
			}
		}
	}
	if len(p.problems) == 0 {
		for _, build := range p.builds {
			build()
		}
	}
	if len(p.problems) == 0 {
		for _, check := range p.crossChecks {
			if !p.full() {
				check(layout)
			}
		}
		layout.JSON = p.canonical(root)
		content := layout.JSON
		if len(p.files.Names()) > 0 {
			content = p.taken.Sum(slices.Clip(content))
		}
		layout.Hash = fmt.Sprintf("%.8x", sha256.Sum256(content))
	}
	return layout, errors.Join(p.problems...)
}

func (p *parser) later(check func(*Layout)) { p.crossChecks = append(p.crossChecks, check) }

// knownVersion comes before all other checks: the keys of a newer format are not mistakes.
func (p *parser) knownVersion(root *node) bool {
	if root.get("spaces") == nil && root.get("orientation") != nil && root.get("layers") != nil {
		p.failAt(root, `this is a Tiled map; end its name with .tmj, or name it as the "map" of a space`)
		return false
	}
	n := root.get("version")
	if version := p.number(n, Version, 1, 1e9); version != Version {
		p.failAt(n, "this Plaza reads version %d, and the file has version %g", Version, version)
		return false
	}
	return true
}

func (p *parser) space(n *node) *Space {
	bounds, spawns := "bounds!", "spawns!"
	if n.get("map") != nil || p.bare {
		bounds, spawns = "bounds", "spawns"
	} else if n.get("navmesh") != nil {
		bounds = "bounds"
	}
	if !p.object(n, "name!", bounds, spawns, "instanced", "height", "speed", "cell_size", "blocked", "portals", "triggers", "stations",
		"markers", "routes", "map", "level", "navmesh", "classes", "tile_size", "agent_radius") {
		return nil
	}
	s := &spaceReader{parser: p, node: n, Space: &Space{
		Name:         p.uniqueName(n, p.spaces),
		Instanced:    p.flag(n.get("instanced")),
		Props:        p.props(n),
		Speed:        p.number(n.get("speed"), defaultSpeed, 0.1, 200),
		CellSize:     p.number(n.get("cell_size"), defaultCellSize, 8, 1000),
		AgentRadius:  p.number(n.get("agent_radius"), defaultAgentRadius, 0, ground.MaxRadius),
		spawnsByName: map[string][]*Spawn{},
	}}
	s.readLevel()
	s.readBlocked()
	s.readSpawns()
	s.readPortals()
	s.readStations()
	s.readTriggers()
	s.readMarkers()
	p.builds = append(p.builds, s.build)
	return s.Space
}

// canonical returns the file with its keys sorted, its spacing removed and each number in one spelling.
func (p *parser) canonical(root *node) []byte {
	var content any
	err := json.Unmarshal(p.text, &content)
	canonical, _ := json.Marshal(content) // What was just decoded can be encoded.
	if tooLarge, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		p.fail(int(tooLarge.Offset)-1, "%s is too large", tooLarge.Value)
	} else if err != nil {
		p.failAt(root, "%v", err)
	}
	return canonical
}
