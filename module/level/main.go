// Command level checks a level with no server:
//
//	go run github.com/nakama-plaza/plaza/module/level [-svg picture.svg] FILE
//
// FILE is what PLAZA_LAYOUT would name: a JSON layout, or a .tmx, .tmj, .ldtk or .obj file. The command lists what it
// found and what it ignored, and draws the ground. It fails if the level has a mistake, or a spawn point, a portal or a
// station that cannot be reached.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/nakama-plaza/plaza/internal/layout"
)

func main() {
	picture := flag.String("svg", "", "where to write the picture (default: FILE's name with .ground.svg, in this folder)")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || flag.Arg(0) == "" {
		log.Fatal("give one layout, .tmx, .tmj, .ldtk or .obj file, after any flag")
	}
	file := flag.Arg(0)
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if err := check(os.Stdout, file, cmp.Or(*picture, stem+".ground.svg")); err != nil {
		log.Fatal(err)
	}
}

var errUnreachable = errors.New("the level loads, but players cannot reach all of it")

func check(out io.Writer, file, picture string) error {
	plan, err := layout.Load(file, nil)
	if err != nil {
		return err
	}
	var surveys []survey
	var verdict error
	for _, s := range plan.Spaces {
		found := surveyOf(s)
		if surveys = append(surveys, found); len(found.unreachable) > 0 {
			verdict = errUnreachable
		}
		found.print(out)
	}
	var drawing bytes.Buffer
	draw(&drawing, surveys)
	if err := os.WriteFile(picture, drawing.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Fprintf(out, "The layout_hash is %s. The ground is drawn in %s.\n", plan.Hash, picture)
	return verdict
}
