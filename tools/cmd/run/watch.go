package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/tools/bot"
)

// stillness is how often the files are looked at, and so how long they must stay as they are for a save to be over.
const stillness = 300 * time.Millisecond

// watcher follows the files of a layout by their names, since editors put a new file in place of the old.
type watcher struct {
	path string
	out  io.Writer
	// read is how the files were just before they were last read.
	read looks
}

// looks are by path, and nil for a file that is missing.
type looks map[string]fs.FileInfo

func look(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}

func (l looks) again() looks {
	now := looks{}
	for path := range l {
		now[path] = look(path)
	}
	return now
}

func (l looks) equal(other looks) bool {
	return maps.EqualFunc(l, other, func(a, b fs.FileInfo) bool {
		return a == nil && b == nil || os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
	})
}

// load reads the layout, to learn which files it has now.
func (w *watcher) load() error {
	before := w.read.again()
	plan, err := layout.Load(w.path, nil)
	var files []string
	if mistake, ok := errors.AsType[*layout.Error](err); ok {
		files = mistake.Files
	} else {
		files = plan.Files
	}
	w.read = looks{}
	for _, path := range files {
		var known bool
		if w.read[path], known = before[path]; !known {
			w.read[path] = look(path)
		}
	}
	return err
}

// awaitSave returns when the files have changed since load, and have come to rest.
func (w *watcher) awaitSave(ctx context.Context) error {
	for last := w.read; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(stillness):
		}
		now := w.read.again()
		if now.equal(last) && !now.equal(w.read) {
			return nil
		}
		last = now
	}
}

// awaitSound returns when the layout has no mistake. Until then it prints them.
func (w *watcher) awaitSound(ctx context.Context) error {
	for err := w.load(); err != nil; err = w.load() {
		fmt.Fprintf(w.out, "%v\n\nThe server starts when you have mended that and saved. Ctrl-C stops waiting.\n", err)
		if err := w.awaitSave(ctx); err != nil {
			return err
		}
	}
	return nil
}

// follow calls reload after each save, and prints what comes of it, until ctx ends.
func (w *watcher) follow(ctx context.Context, reload func(context.Context) (status string, _ error)) {
	for w.awaitSave(ctx) == nil {
		_ = w.load() // The server names the same mistakes, and knows its games too.
		switch status, err := reload(ctx); {
		case ctx.Err() != nil:
		case err != nil:
			fmt.Fprintf(w.out, "%s  Not reloaded: %v\n", time.Now().Format(time.TimeOnly), err)
		default:
			fmt.Fprintf(w.out, "%s  The level is %s.\n", time.Now().Format(time.TimeOnly), status)
		}
	}
}

// reloadAll has each world read its layout again, however long that takes.
func reloadAll(ctx context.Context, worlds []bot.Server, httpKey string) (status string, _ error) {
	for _, world := range worlds {
		var outcome struct {
			Status string
			ID     string `json:"reload_id"`
		}
		for outcome.Status == "" || outcome.Status == "loading" {
			request := map[string]any{"layout": true, "reload_id": outcome.ID}
			if err := world.Request(ctx, http.MethodPost, "/v2/rpc/plaza_admin_reload?unwrap&http_key="+url.QueryEscape(httpKey), "", request, &outcome); err != nil {
				return "", err
			}
		}
		status = outcome.Status
	}
	return status, nil
}
