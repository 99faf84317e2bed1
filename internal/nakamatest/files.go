package nakamatest

import (
	"os"
	"path/filepath"
)

type files struct{ s *Server }

func (f files) ReadFile(path string) (*os.File, error) {
	folder := f.s.config.Path
	if folder == "" {
		folder = f.s.db.emptyFolder()
	}
	return os.Open(filepath.Join(folder, path))
}
