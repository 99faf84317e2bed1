// Command generate compiles api/plaza/v1/*.proto to Go, with no protoc installed. Run it from tools/.
// With -check it writes nothing, and fails if a generated file is out of date.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"
)

const apiDir = "../api"

func main() {
	check := flag.Bool("check", false, "compare instead of writing")
	flag.Parse()
	log.SetFlags(0)
	if err := generate(*check); err != nil {
		log.Fatal(err)
	}
}

func generate(check bool) error {
	request, err := compile()
	if err != nil {
		return err
	}
	response, err := runGoPlugin(request)
	if err != nil {
		return err
	}
	for _, file := range response.GetFile() {
		path := filepath.Join(apiDir, filepath.Base(file.GetName()))
		if check {
			if old, _ := os.ReadFile(path); string(old) != file.GetContent() {
				return fmt.Errorf("%s is out of date: run make generate", path)
			}
		} else if err := os.WriteFile(path, []byte(file.GetContent()), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func compile() (*pluginpb.CodeGeneratorRequest, error) {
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
	request := &pluginpb.CodeGeneratorRequest{FileToGenerate: names}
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
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
	}
	for _, file := range files {
		addAfterImports(file)
	}
	return request, nil
}

func runGoPlugin(request *pluginpb.CodeGeneratorRequest) (*pluginpb.CodeGeneratorResponse, error) {
	input, err := proto.Marshal(request)
	if err != nil {
		return nil, err
	}
	plugin := exec.Command("go", "tool", "protoc-gen-go")
	plugin.Stdin, plugin.Stderr = bytes.NewReader(input), os.Stderr
	output, err := plugin.Output()
	if err != nil {
		return nil, fmt.Errorf("protoc-gen-go: %w", err)
	}
	response := &pluginpb.CodeGeneratorResponse{}
	if err := proto.Unmarshal(output, response); err != nil {
		return nil, err
	}
	if response.Error != nil {
		return nil, errors.New(response.GetError())
	}
	return response, nil
}
