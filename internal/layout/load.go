package layout

import (
	_ "embed" // for the default town
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/layout/files"
)

const maxFileBytes = 16 << 20

//go:embed town.json
var town []byte

// Source says where a layout is. The zero Source is the default town.
type Source struct {
	// Files holds the layout and all that it refers to. Nil means the disk.
	Files fs.FS
	// Path names a JSON layout, or a map or a navigation mesh that is one space.
	Path string
	// Text, if it is not nil, stands for the JSON file at Path.
	Text []byte
}

// Error is the mistakes in a layout, with a line for each.
type Error struct {
	error
	// Files are as in Layout, for as far as reading went. Saving one of them may mend it.
	Files []string
}

func (e *Error) Unwrap() error { return e.error }

// Load reads a layout from the disk, or the default town if path is empty.
func Load(path string, games []string) (*Layout, error) { return Source{Path: path}.Load(games) }

// Parse reads the text of a layout file.
func Parse(name string, data []byte, games []string) (*Layout, error) {
	return Source{Path: name, Text: append([]byte{}, data...)}.Load(games)
}

// Load reads the layout afresh. games are the names that stations may use; nil allows any. An error is an *Error.
func (s Source) Load(games []string) (*Layout, error) {
	if s.Path == "" && s.Text == nil {
		s.Path, s.Text = "the default town", town
	}
	if s.Path = filepath.ToSlash(s.Path); s.Files == nil {
		s.Files = disk{}
	} else {
		s.Path = path.Clean(s.Path)
	}
	p := &parser{files: files.In(s.Files), games: games}
	var read []string
	var err error
	if s.Text == nil {
		s.Text, p.bare = layoutAround(s.Path)
	}
	if s.Text == nil {
		read = append(read, s.Path)
		s.Text, err = s.read()
	}
	var layout *Layout
	if err == nil {
		layout, err = p.layout(s.Path, s.Text)
	}
	if read = slices.Concat(read, p.files.Names()); err != nil {
		return nil, &Error{err, read}
	}
	layout.Files = read
	return layout, nil
}

func (s Source) read() ([]byte, error) {
	file, err := s.Files.Open(s.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", s.Path, maxFileBytes>>20)
	}
	return data, err
}

// layoutAround returns the layout that an editor's file stands for, if the name is of one.
func layoutAround(name string) (text []byte, ok bool) {
	key := map[string]string{".tmx": "map", ".tmj": "map", ".ldtk": "map", ".obj": "navmesh"}[strings.ToLower(path.Ext(name))]
	if key == "" {
		return nil, false
	}
	only := map[string]string{"name": strings.TrimSuffix(path.Base(name), path.Ext(name)), key: path.Base(name)}
	text, _ = json.Marshal(map[string]any{"version": Version, "spaces": []any{only}}) // Strings can be encoded.
	return text, true
}

// disk takes any path that the system does, since a tileset may lie above the folder of its map.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
