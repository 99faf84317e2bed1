// Command generate writes the Go messages and each client kit's message code from api/, with no protoc installed.
// Run it from tools/. With -check it writes nothing, and fails if a generated file is out of date.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/reflect/protoreflect"
)

func main() {
	check := flag.Bool("check", false, "compare instead of writing")
	flag.Parse()
	log.SetFlags(0)
	if err := generate("..", *check); err != nil {
		log.Fatal(err)
	}
}

func generate(root string, check bool) error {
	apiDir := filepath.Join(root, "api")
	protos, err := compile(apiDir)
	if err != nil {
		return err
	}
	files, err := goFiles(protos)
	if err != nil {
		return err
	}
	kits, err := kitFiles(apiDir, protos)
	if err != nil {
		return err
	}
	maps.Copy(files, kits)

	var faults []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(root, name)
		if !check {
			faults = append(faults, os.WriteFile(path, []byte(files[name]), 0o644))
		} else if old, _ := os.ReadFile(path); string(old) != files[name] {
			faults = append(faults, fmt.Errorf("%s is out of date: run make generate", name))
		}
	}
	return errors.Join(faults...)
}

// compile returns the .proto files, each after those that it imports.
func compile(apiDir string) ([]protoreflect.FileDescriptor, error) {
	names, err := fs.Glob(os.DirFS(apiDir), "plaza/v1/*.proto")
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("no .proto files under %s", apiDir)
	}
	compiler := protocompile.Compiler{
		Resolver:       &protocompile.SourceResolver{ImportPaths: []string{apiDir}},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), names...)
	if err != nil {
		return nil, err
	}
	var ordered []protoreflect.FileDescriptor
	added := map[string]bool{}
	var addAfterImports func(protoreflect.FileDescriptor)
	addAfterImports = func(file protoreflect.FileDescriptor) {
		if added[file.Path()] {
			return
		}
		added[file.Path()] = true
		for i := range file.Imports().Len() {
			addAfterImports(file.Imports().Get(i))
		}
		ordered = append(ordered, file)
	}
	for _, file := range files {
		addAfterImports(file)
	}
	return ordered, nil
}
