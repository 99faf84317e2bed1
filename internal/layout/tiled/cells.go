package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// decode fills into with the tiles' ids. It refuses more or fewer, and unpacks no more than it needs to tell.
func (r *reader) decode(into []uint32, c cells, encoding, compression string) error {
	text := c.Text
	switch {
	case bytes.HasPrefix(c.JSON, []byte("[")):
		text, encoding = string(c.JSON[1:len(c.JSON)-1]), "csv"
	case c.JSON != nil:
		if json.Unmarshal(c.JSON, &text) != nil || encoding != "base64" {
			return errors.New(`its data must be a list of tiles, or text with the encoding "base64"`)
		}
	}
	switch encoding {
	case "":
		for i, tile := range c.Tiles[:min(len(c.Tiles), len(into))] {
			into[i] = tile.GID
		}
		return checkCount(len(c.Tiles), len(into))
	case "csv":
		return decodeCSV(into, text)
	case "base64":
		packed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if err != nil {
			return fmt.Errorf("its data is damaged: %w", err)
		}
		return r.unpack(into, packed, compression)
	}
	return fmt.Errorf("the encoding %.40q is unknown; Plaza reads csv, base64 and plain XML", encoding)
}

func checkCount(got, want int) error {
	if got > want {
		return fmt.Errorf("its data has more than the %d tiles that its size calls for", want)
	} else if got < want {
		return fmt.Errorf("its data has %d tiles, and its size calls for %d", got, want)
	}
	return nil
}

func decodeCSV(into []uint32, text string) error {
	count := 0
	for field := range strings.SplitSeq(strings.TrimRight(text, ", \t\n"), ",") {
		if count == len(into) {
			return checkCount(count+1, len(into))
		}
		field = strings.TrimSpace(field)
		number, err := strconv.ParseFloat(field, 64)
		if err != nil || !isGID(number) {
			return fmt.Errorf("tile %d of its data is %.40q, which is not the id of a tile", count+1, field)
		}
		into[count] = uint32(number)
		count++
	}
	return checkCount(count, len(into))
}

func isGID(number float64) bool {
	return number >= 0 && number <= math.MaxUint32 && number == math.Trunc(number)
}

func (r *reader) unpack(into []uint32, packed []byte, compression string) (err error) {
	var plain io.Reader = bytes.NewReader(packed)
	switch compression {
	case "":
	case "gzip":
		plain, err = gzip.NewReader(plain)
	case "zlib":
		plain, err = zlib.NewReader(plain)
	case "zstd":
		// One decoder serves all chunks. With no concurrency it starts no goroutine, and needs no closing.
		if r.zstd == nil {
			r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*tilemap.MaxCells))
		}
		if err == nil {
			plain, err = r.zstd, r.zstd.Reset(plain)
		}
	default:
		return fmt.Errorf("the compression %.40q is unknown; Plaza reads gzip, zlib and zstd", compression)
	}
	var raw []byte
	if err == nil {
		raw, err = io.ReadAll(io.LimitReader(plain, int64(4*len(into)+4)))
	}
	if err != nil {
		return fmt.Errorf("its %s data is damaged: %w", compression, err)
	}
	if len(raw) > 4*len(into) {
		return checkCount(len(into)+1, len(into))
	}
	for i := range len(raw) / 4 {
		into[i] = binary.LittleEndian.Uint32(raw[4*i:])
	}
	return checkCount(len(raw)/4, len(into))
}

// gather reads a layer's tiles into one grid, and returns the box that they span, in tiles.
func (r *reader) gather(l *layer, infinite bool) (all []uint32, span tilemap.Box, err error) {
	d := &l.data
	if l.XMLData != nil {
		d = l.XMLData
	}
	if len(d.Chunks) == 0 {
		if infinite && len(d.Tiles) == 0 && len(bytes.Trim(d.JSON, "[] \t\n")) == 0 && strings.TrimSpace(d.Text) == "" {
			return nil, span, nil
		}
		if all, err = tilemap.NewCells(r.files, l.Width, l.Height); err == nil {
			err = r.decode(all, d.cells, d.Encoding, d.Compression)
		}
		return all, tilemap.Box{Max: tilemap.Point{X: l.Width, Y: l.Height}}, err
	}
	span = d.Chunks[0].box()
	for _, c := range d.Chunks {
		span = span.Join(c.box())
	}
	if all, err = tilemap.NewCells(r.files, span.Size().X, span.Size().Y); err != nil {
		return nil, span, err
	}
	for _, c := range d.Chunks {
		part, err := tilemap.NewCells(r.files, c.Width, c.Height)
		if max(math.Abs(c.X), math.Abs(c.Y)) > math.MaxInt32 || c.X != math.Trunc(c.X) || c.Y != math.Trunc(c.Y) {
			err = errors.New("it must start at a whole tile")
		} else if err == nil {
			err = r.decode(part, c.cells, d.Encoding, d.Compression)
		}
		if err != nil {
			return nil, span, fmt.Errorf("the chunk at (%g, %g): %w", c.X, c.Y, err)
		}
		columns, width := int(span.Size().X), int(c.Width)
		for row := range int(c.Height) {
			copy(all[(int(c.Y-span.Min.Y)+row)*columns+int(c.X-span.Min.X):], part[row*width:(row+1)*width])
		}
	}
	return all, span, nil
}

func (c chunk) box() tilemap.Box {
	return tilemap.Box{Min: tilemap.Point{X: c.X, Y: c.Y}, Max: tilemap.Point{X: c.X + c.Width, Y: c.Y + c.Height}}
}
