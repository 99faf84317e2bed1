module example.com/village

go 1.26.5

require (
	github.com/heroiclabs/nakama-common v1.47.0
	github.com/nakama-plaza/plaza v0.0.0-00010101000000-000000000000
)

require google.golang.org/protobuf v1.36.11 // indirect

replace github.com/nakama-plaza/plaza => ../..
