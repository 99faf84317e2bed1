package levels_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/internal/service/levels"
)

type object = plazatest.JSON

// disk is files that a test saves while the server runs.
type disk struct {
	mu    sync.Mutex
	files fstest.MapFS
	// delay is how long a file takes to come, after it has been opened.
	delay time.Duration
	opens int
}

func (d *disk) Open(name string) (fs.File, error) {
	d.mu.Lock()
	file, err := d.files.Open(name)
	delay := d.delay
	d.opens++
	d.mu.Unlock()
	time.Sleep(delay)
	return file, err
}

func (d *disk) save(name, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.files[name] = &fstest.MapFile{Data: []byte(text)}
}

func (d *disk) slow(delay time.Duration) (opens int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.delay = delay
	return d.opens
}

// world is a server whose layout is level.json.
type world struct {
	*testing.T
	*plazatest.Server
	*disk
}

func layoutOf(spaces ...string) string {
	return `{"version": 1, "spaces": [` + "\n" + strings.Join(spaces, ",\n") + `]}`
}

// open is a space of 100 m by 100 m, with further keys.
func open(name string, keys ...string) string {
	return `{"name": "` + name + `", "bounds": {"min": [-50, -50], "max": [50, 50]}, ` + strings.Join(append(keys, `"spawns": [{"at": [0, 0]}]}`), ", ")
}

// story starts a server on a layout, and on further files, each given as its name and its text.
func story(t *testing.T, options plazatest.Options, text string, play func(world), files ...string) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{files: fstest.MapFS{}}
		for files = append(files, "level.json", text); len(files) > 0; files = files[2:] {
			d.save(files[0], files[1])
		}
		options.Plaza.LayoutFS, options.Plaza.Layout = d, "level.json"
		play(world{t, plazatest.StartOn(t, nakamatest.NewDatabase(t), options), d})
	})
}

var stock plazatest.Options

func (w world) want(what string, got, wanted any) {
	if w.Helper(); !reflect.DeepEqual(got, wanted) {
		w.Fatalf("%s: got %.900s, want %.900s", what, fmt.Sprint(got), fmt.Sprint(wanted))
	}
}

func (w world) wantRefusal(err error, token api.Token, cause string) {
	if w.Helper(); plazatest.Token(err) != token || !strings.Contains(err.Error(), cause) {
		w.Fatalf("got %v, want %s with %q", err, token, cause)
	}
}

func (w world) wantJSON(what string, got any, text string) {
	w.Helper()
	var wanted any
	w.want("decoding", json.Unmarshal([]byte(text), &wanted), nil)
	w.want(what, got, wanted)
}

func (w world) tryReload(text string) (outcome levels.Outcome, err error) {
	w.save("level.json", text)
	err = w.Admin("plaza_admin_reload", object{"layout": true}, &outcome)
	return outcome, err
}

func (w world) reload(text string) (hash string) {
	w.Helper()
	outcome, err := w.tryReload(text)
	w.want("the reload's error", err, nil)
	w.want("its status", outcome.Status, "reloaded")
	return outcome.LayoutHash
}

// fetch assembles a level as docs/protocol.md says.
func (w world) fetch(p *plazatest.Player, space string) object {
	w.Helper()
	level := object{}
	merge := func(page object) {
		for key, value := range page {
			before, _ := level[key].([]any)
			if list, isList := value.([]any); isList {
				value = append(before, list...)
			}
			level[key] = value
		}
	}
	for cursor := any(""); cursor != nil; {
		var page object
		if err := p.Call("plaza_layout", object{"space": space, "cursor": cursor}, &page); plazatest.Token(err) == api.RateLimited {
			time.Sleep(time.Second)
		} else {
			w.want("a page's error", err, nil)
			cursor = page["cursor"]
			merge(page)
		}
	}
	if pieces, has := level["overflow"].([]any); has {
		var text strings.Builder
		for _, piece := range pieces {
			text.WriteString(piece.(string))
		}
		var page object
		w.want("decoding the overflow", json.Unmarshal([]byte(text.String()), &page), nil)
		merge(page)
	}
	return level
}
