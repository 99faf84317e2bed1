package main

// client is what differs between engines. Its templates are in the directory named Engine.
type client struct {
	Engine string
	// kit is a directory of Plaza, and kitCopy where the project has it. So the kit is of the server's version.
	kit, kitCopy string
	// Messages are the arguments of module/messages.
	Messages  string
	FirstStep string
}

var clients = map[string]client{
	"web": {
		Engine: "web", kit: "clients/typescript/src", kitCopy: "client/plaza", Messages: "-ts client/src/messages",
		FirstStep: "Open the address that `make run` prints, in two tabs.",
	},
	"godot": {
		Engine: "godot", kit: "clients/godot/addons/plaza", kitCopy: "client/addons/plaza", Messages: "-gd client/messages",
		FirstStep: "Run `make sdk` once, which fetches the Nakama SDK with git.\n" +
			"Then open `client/project.godot` in Godot 4.4 or later, and press Play.",
	},
	"unity": {
		Engine: "unity", kit: "clients/unity", kitCopy: "client/Packages/io.github.nakama-plaza.plaza", Messages: "-cs client/Assets/Messages",
		FirstStep: "Open `client` in Unity 2022.3 or later, which fetches the Nakama SDK. In Project Settings > Player > Other Settings,\n" +
			"set \"Allow downloads over HTTP\" to \"Allowed in development builds\". Then press Play, in any scene with a camera.",
	},
}
