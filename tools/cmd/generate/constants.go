package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// constants are those of package api that are on the wire.
type constants struct {
	Protocol                      string
	Ops, Streams, Tokens, Notices []constant
}

type constant struct {
	// Name lacks the prefix of its kind, such as "Op".
	Name string
	// Value is the literal, which reads the same in every kit's language.
	Value string
	// FromClient is set in the block whose comment says that "a client sends" them.
	FromClient bool
}

func readConstants(apiDir string) (found constants, err error) {
	paths, _ := filepath.Glob(filepath.Join(apiDir, "*.go"))
	for _, path := range paths {
		if strings.HasSuffix(path, ".pb.go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return found, err
		}
		for _, declaration := range file.Decls {
			if block, ok := declaration.(*ast.GenDecl); ok && block.Tok == token.CONST {
				found.addBlock(block)
			}
		}
	}
	return found, nil
}

func (c *constants) addBlock(block *ast.GenDecl) {
	fromClient := strings.Contains(block.Doc.Text(), "a client sends")
	for _, spec := range block.Specs {
		spec := spec.(*ast.ValueSpec)
		for i, expression := range spec.Values {
			name, value, kind := spec.Names[i].Name, types.ExprString(expression), types.ExprString(spec.Type)
			add := func(list *[]constant, prefix string) {
				*list = append(*list, constant{strings.TrimPrefix(name, prefix), value, fromClient})
			}
			switch {
			case name == "Protocol":
				c.Protocol = value
			case kind == "Token":
				add(&c.Tokens, "")
			case kind == "Notice":
				add(&c.Notices, "Notice")
			case kind == "int64" && strings.HasPrefix(name, "Op"):
				add(&c.Ops, "Op")
			case kind == "uint8" && strings.HasPrefix(name, "Stream"):
				add(&c.Streams, "Stream")
			}
		}
	}
}
