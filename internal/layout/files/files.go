// Package files opens the files that make up a layout, within limits, and remembers which they were.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits of the files that one layout refers to. A file counts each time that it is read.
const (
	MaxBytes      = 64 << 20
	MaxTotalBytes = 512 << 20
	MaxReads      = 4096
)

// Set reads the files of one layout.
type Set struct {
	fsys  fs.FS
	names []string
	bytes int
}

// In returns a set that has read nothing yet.
func In(fsys fs.FS) *Set { return &Set{fsys: fsys} }

// Names lists the files that were asked for, whether or not they could be read.
func (s *Set) Names() []string { return slices.Compact(slices.Sorted(slices.Values(s.names))) }

// Beside returns the name of the file that another refers to. Editors on Windows may write either slash.
func Beside(from, reference string) string {
	if reference = strings.ReplaceAll(reference, `\`, "/"); path.IsAbs(reference) || onWindows.MatchString(reference) {
		return reference
	}
	return path.Join(path.Dir(from), reference)
}

// onWindows matches the name of a file on a drive or a network share.
var onWindows = regexp.MustCompile(`^([A-Za-z]:/|//)`)

// Read returns a file as Text does.
func (s *Set) Read(name string) ([]byte, error) {
	if len(s.names) == MaxReads {
		return nil, fmt.Errorf("cannot read %s: the layout refers to more than %d files", name, MaxReads)
	}
	s.names = append(s.names, name)
	data, err := s.read(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, s.explain(name, err))
	}
	return Text(data), nil
}

func (s *Set) read(name string) ([]byte, error) {
	info, err := fs.Stat(s.fsys, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	}
	if err := s.Count(int(info.Size())); err != nil {
		return nil, err
	}
	file, err := s.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// Count adds to what the layout holds. A reader calls it before it unpacks or copies anything.
func (s *Set) Count(bytes int) error {
	if s.bytes += bytes; s.bytes > MaxTotalBytes {
		return fmt.Errorf("the layout's files come to more than %d MiB when unpacked", MaxTotalBytes>>20)
	}
	return nil
}

// explain says why a file that the designer's own machine finds is missing here.
func (s *Set) explain(name string, err error) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		return err
	}
	if onWindows.MatchString(name) {
		return errors.New("that is a place on a Windows machine; keep the file near the one that refers to it, and refer to it again")
	}
	neighbours, _ := fs.ReadDir(s.fsys, path.Dir(name)) // Without them there is no hint.
	for _, entry := range neighbours {
		if base := path.Base(name); entry.Name() != base && strings.EqualFold(entry.Name(), base) {
			return fmt.Errorf("letter case matters here, and the file is named %s", entry.Name())
		}
	}
	return failure.Err
}

// Text drops a byte order mark, converts the UTF-16 that some Windows tools write, and evens out line ends.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // It replaces what it cannot convert.
	text = bytes.ReplaceAll(bytes.TrimLeft(text, "\ufeff"), []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// Line returns the number of the line that an offset is in.
func Line(text []byte, offset int) int {
	return bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n")) + 1
}
