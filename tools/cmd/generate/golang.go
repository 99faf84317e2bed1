package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"
)

// goFiles returns the text of api/*.pb.go, by path.
func goFiles(protos []protoreflect.FileDescriptor) (map[string]string, error) {
	request := &pluginpb.CodeGeneratorRequest{}
	for _, file := range protos {
		request.FileToGenerate = append(request.FileToGenerate, file.Path())
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
	}
	response, err := runGoPlugin(request)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, file := range response.GetFile() {
		files["api/"+path.Base(file.GetName())] = file.GetContent()
	}
	return files, nil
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
